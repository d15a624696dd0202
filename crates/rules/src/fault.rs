//! What goes wrong in a rule file, before it is rendered against the source.

use std::fmt::Display;

use grundy_core::{Error, ErrorKind, Reason};

use super::ir::Location;

pub type Fallible<T> = Result<T, Fault>;

/// Why lowering or running stopped. One word wide, since hot paths return it.
#[derive(Debug)]
pub struct Fault(pub(crate) Box<Cause>);

#[derive(Debug)]
pub(crate) enum Cause {
    Mistake(Mistake),
    /// A limit, or a mistake that is already rendered.
    Error(Error),
    /// A listener wants no more moves.
    Stop,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Mistake {
    pub message: String,
    pub help: Option<String>,
    pub location: Option<Location>,
    pub notes: Vec<String>,
    pub reason: Option<Reason>,
    pub mismatch: Option<Mismatch>,
}

/// A type error that may mean that the position has another form than the rules expect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mismatch {
    IntegerForItems,
    TupleForInteger,
}

impl Fault {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Mistake { message: message.into(), ..Mistake::default() }.into()
    }

    /// Valid Python that rule files do not have, and what to write instead.
    pub fn unsupported(what: impl Display, help: impl Into<String>) -> Self {
        Self::new(format!("rule files do not support {what}")).help(help).outside_subset()
    }

    #[cold]
    pub fn overflow() -> Self {
        Self::new("this integer outgrows 64 bits")
            .because(Reason::Overflow)
            .help("keep integers within -2**63 and 2**63 - 1; pow(a, b, m) reduces as it goes")
    }

    pub(crate) fn sum_in_set() -> Self {
        Self::new("a list cannot be in a set").help(
            "return the options in a list if this is a sum, or write tuple(...) around one position",
        )
    }

    pub fn stop() -> Self {
        Self(Box::new(Cause::Stop))
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.amend(|mistake| mistake.help = Some(help.into()))
    }

    /// Points at `location`, unless an inner step has pointed somewhere already.
    pub fn at(self, location: Location) -> Self {
        self.amend(|mistake| mistake.location = mistake.location.or(Some(location)))
    }

    pub(crate) fn note(self, note: String) -> Self {
        self.amend(|mistake| mistake.notes.push(note))
    }

    /// CPython might run this, though we cannot.
    pub(crate) fn outside_subset(self) -> Self {
        self.because(Reason::OutsideSubset)
    }

    pub fn because(self, reason: Reason) -> Self {
        self.amend(|mistake| mistake.reason = Some(reason))
    }

    pub(crate) fn mismatch(self, mismatch: Option<Mismatch>) -> Self {
        self.amend(|mistake| mistake.mismatch = mismatch)
    }

    pub(crate) fn mistake(&self) -> Option<&Mistake> {
        match &*self.0 {
            Cause::Mistake(mistake) => Some(mistake),
            _ => None,
        }
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        matches!(&*self.0, Cause::Error(error) if error.kind() == ErrorKind::Time)
    }

    /// The error, or `None` if a listener stopped the work.
    pub fn into_error(self) -> Option<Error> {
        match *self.0 {
            Cause::Mistake(mistake) => {
                Some(mistake.reason.into_iter().fold(Error::input(mistake.message), Error::because))
            }
            Cause::Error(error) => Some(error),
            Cause::Stop => None,
        }
    }

    /// The error of work that no listener can stop.
    pub(crate) fn into_limit(self) -> Error {
        self.into_error().unwrap_or_else(|| Error::input("the rules were stopped"))
    }

    fn amend(mut self, change: impl FnOnce(&mut Mistake)) -> Self {
        if let Cause::Mistake(mistake) = &mut *self.0 {
            change(mistake);
        }
        self
    }
}

impl From<Error> for Fault {
    #[cold]
    fn from(error: Error) -> Self {
        Self(Box::new(Cause::Error(error)))
    }
}

impl From<Mistake> for Fault {
    fn from(mistake: Mistake) -> Self {
        Self(Box::new(Cause::Mistake(mistake)))
    }
}
