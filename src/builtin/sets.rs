//! What every game's bit set has in common.

/// `&`, `|` and `-`, and their assigning forms, for a struct around one integer.
macro_rules! set_operators {
    ($set:ident) => {
        $crate::builtin::sets::set_operators!($set, BitAnd bitand, BitAndAssign bitand_assign, &);
        $crate::builtin::sets::set_operators!($set, BitOr bitor, BitOrAssign bitor_assign, |);
        $crate::builtin::sets::set_operators!($set, Sub sub, SubAssign sub_assign, & !);
    };
    ($set:ident, $trait:ident $method:ident, $assigning:ident $assign:ident, $($operator:tt)+) => {
        impl std::ops::$trait for $set {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0 $($operator)+ other.0)
            }
        }

        impl std::ops::$assigning for $set {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = std::ops::$trait::$method(*self, other);
            }
        }
    };
}
pub(crate) use set_operators;

/// In JSON the set is a list. `$gather` builds it from one, or says why it cannot.
macro_rules! json_as_list {
    ($set:ident of $item:ident, $name:literal, $gather:path) => {
        impl serde::Serialize for $set {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.iter())
            }
        }

        impl<'de> serde::Deserialize<'de> for $set {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let items = <Vec<$item> as serde::Deserialize>::deserialize(deserializer)?;
                $gather(items).map_err(serde::de::Error::custom)
            }
        }

        impl schemars::JsonSchema for $set {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                $name.into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                <Vec<$item> as schemars::JsonSchema>::json_schema(generator)
            }
        }
    };
}
pub(crate) use json_as_list;
