//! The time that goes into each block's rules. Only a strict call says which rule is running.

use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Stopwatch {
    running: Option<(usize, Instant)>,
    by_block: Vec<Duration>,
}

impl Stopwatch {
    pub fn start(&mut self, block: usize) {
        self.stop();
        self.running = Some((block, Instant::now()));
    }

    pub fn stop(&mut self) {
        if let Some((block, since)) = self.running.take() {
            let blocks = self.by_block.len().max(block + 1);
            self.by_block.resize(blocks, Duration::ZERO);
            self.by_block[block] += since.elapsed();
        }
    }

    pub fn by_block(&self) -> &[Duration] {
        &self.by_block
    }
}
