//! Values that SQLite has no type for, stored as the protocol spells them.

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub struct Json<T>(pub T);

/// A value whose JSON is a string, without the quotes.
pub struct Word<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, place: Assign) -> rusqlite::Result<()> {
        serde_json::to_string(&self.0)
            .map_err(unwritable)?
            .to_sql(place)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?)
            .map(Self)
            .map_err(FromSqlError::other)
    }
}

impl<T: Serialize> ToSql for Word<T> {
    fn to_sql(&self, place: Assign) -> rusqlite::Result<()> {
        let word = serde_json::to_value(&self.0).and_then(serde_json::from_value::<String>);
        word.map_err(unwritable)?.to_sql(place)
    }
}

impl<T: DeserializeOwned> FromSql for Word<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        T::deserialize(Value::from(value.as_str()?))
            .map(Self)
            .map_err(FromSqlError::other)
    }
}

fn unwritable(cause: serde_json::Error) -> rusqlite::Error {
    rusqlite::Error::ToSqlConversionFailure(cause.into())
}
