//! Rule files: a subset of Python, lowered to a typed tree and then to flat code, which is
//! interpreted or compiled.

mod board;
mod code;
mod constants;
mod copies;
mod fault;
mod file;
mod flow;
mod formula;
pub mod ir;
mod lister;
mod literals;
mod lower;
#[cfg(feature = "compiler")]
mod native;
mod open;
pub mod probe;
pub mod random;
mod routine;
mod runtime;
pub mod shape;
mod source;
pub mod symbolic;
#[cfg(test)]
mod tests;
mod typing;
mod unit;
mod walk;

pub use file::RuleFile;
pub use formula::{Evaluator, Formula};
pub use literals::integer_literals;
pub use source::Source;

/// What an engine needs to run rules itself.
pub mod execution {
    pub use super::board::{Board, FIRST_STATE, UNKNOWN};
    pub use super::fault::{Fallible, Fault};
    pub use super::runtime::{
        Gauge, Listener, Machine, MoveLog, Sequence, Value, arguments_of, deeper, describe,
        position_of,
    };
    pub use super::unit::can_compile;
}
