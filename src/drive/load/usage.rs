//! What another process has used, as Linux reports it.

use std::time::Duration;

/// The unit of the times in `/proc/PID/stat`.
const TICK: Duration = Duration::from_millis(10);

#[derive(Clone, Copy)]
pub struct Usage {
    /// The most memory that has been resident.
    pub peak_bytes: u64,
    /// In user and system mode, over all threads.
    pub cpu: Duration,
}

impl Usage {
    pub fn of(process: u32) -> Option<Self> {
        let read = |file| std::fs::read_to_string(format!("/proc/{process}/{file}")).ok();
        let (status, stat) = (read("status")?, read("stat")?);
        let peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))?;
        let peak_kib: u64 = peak.split_whitespace().next()?.parse().ok()?;
        // The process's name comes before the `)`, and may hold spaces.
        let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
        let ticks: Option<u32> = times.map(|time| time.parse::<u32>().ok()).sum();
        Some(Self {
            peak_bytes: peak_kib * 1024,
            cpu: TICK * ticks?,
        })
    }
}
