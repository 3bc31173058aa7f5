//! How much the clients of a session have taken in, and whether the game's last frame is among it.

use serde_json::Value;

use super::super::outcome::Stop;
use crate::spec::pattern::Pattern;

const MAX_FRAMES: usize = 200_000;
const MAX_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Intake {
    frames: usize,
    bytes: usize,
    /// Under load, the frame that ends the game.
    last_frame: Option<Pattern<Value>>,
    has_last_frame: bool,
}

impl Intake {
    /// Fails if the server floods its clients.
    pub fn count(&mut self, bytes: usize) -> Result<(), Stop> {
        self.frames += 1;
        self.bytes += bytes;
        if self.frames > MAX_FRAMES || self.bytes > MAX_BYTES {
            return Err(Stop::mismatch(
                format!("at most {MAX_FRAMES} frames and {} MiB", MAX_BYTES >> 20),
                "more than that in one scenario",
            ));
        }
        Ok(())
    }

    pub fn frames(&self) -> usize {
        self.frames
    }

    pub fn look_for(&mut self, last_frame: Option<Pattern<Value>>) {
        self.last_frame = last_frame;
    }

    pub fn look_at(&mut self, frame: &Value) {
        self.has_last_frame |= (self.last_frame.iter()).any(|last| last.matches(frame).is_some());
    }

    pub fn has_last_frame(&self) -> bool {
        self.has_last_frame
    }
}
