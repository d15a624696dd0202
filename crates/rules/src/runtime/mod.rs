//! Python's values and operations, and the machine that runs flat code over them.

mod cache;
mod characters;
mod convert;
mod deep_copy;
mod deque;
mod dict;
mod float;
mod format;
mod gauge;
mod heap;
pub(crate) mod integer;
mod iterator;
pub(crate) mod join;
mod key;
mod library;
mod list;
pub(crate) mod log;
mod machine;
mod operator;
mod primes;
mod set;
mod show;
mod step;
mod text;
mod value;

pub use convert::{arguments_of, describe, position_of};
pub(crate) use convert::{constant_of, from_position, thaw, to_position};
pub(crate) use float::truncate;
pub use gauge::Gauge;
pub use heap::{Sequence, deeper};
pub use log::MoveLog;
pub(crate) use machine::Compiler;
pub use machine::{Listener, Machine, NoMoves};
pub use value::Value;
#[cfg(feature = "compiler")]
pub(crate) use {
    list::{extend_by_copies, sort_integers},
    machine::Exit,
    step::Advance,
    value::tag,
};
