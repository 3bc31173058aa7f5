//! Nothing vanishes from a file of records, in `replay` or in `check`.

mod fixtures;
mod released;
