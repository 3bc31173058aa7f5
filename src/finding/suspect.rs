use crate::play::Table;
use serde_json::Value;
/// The smallest request that still shows a fault.
pub fn shrink_request(
    table: &dyn Table,
    request: &Value,
    mut still_fails: impl FnMut(&Value) -> bool,
) -> Value {
    let simpler = |request: &Value| table.simpler(request);
    crate::base::shrink::shrink(request.clone(), simpler, |_, request| {
        still_fails(&request).then_some(request)
    })
}
