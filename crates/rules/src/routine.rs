//! The library routines that the tree does not name one by one.

use super::ir::{BinaryOp, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    /// Reads a variable of the module. Only there while the module itself runs.
    Global(usize),
    SetGlobal(usize),
    /// Reads a parameter that is left open, which only a run on symbols can do.
    Parameter(usize),
    /// Reads a variable that may have no value, and fails if so.
    Bound,
    /// Passes a variable that may have no value to a nested function.
    Captured,
    /// Fails, with its argument as the message.
    Fail,
    /// The sequence, then start, stop and step, each of which may be `None`.
    Slice,
    SetItem,
    SetSlice,
    DeleteItem,
    DeleteSlice,
    /// `a += b` and the like, which change a list or a set in place.
    Update(BinaryOp),
    /// `[x] * m` or `m * [x]` as the parts of a move: one or two copies, and a count of the rest.
    Copies,
    /// An option in a set of them, which fails if it is a list.
    Member,
    /// `a / b`.
    Divide,
    /// `a ** b` where a negative exponent gives a float, and not an error.
    Power,
    /// `divmod` of what may be floats.
    DivMod,
    /// `+a`.
    Plus,
    IsNone,
    IsInstance(Class),
    /// `type(a) is` the class.
    HasType(Class),
    /// What `*heaps` gets for a position: a tuple itself, and anything else in a tuple of one.
    Arguments,
    /// A list of the items, then `sep=` and `end=`. Changes nothing that rules can see.
    Print,
    Math(Math),
    /// How many integers a range holds, from its start, stop and step.
    RangeCount,
    /// Sorts a list in place by a list of keys (or `None`), descending if the last argument is true.
    Sort,
    /// Turns a list that nothing else refers to into a tuple.
    Seal,
    Tuple,
    List,
    Set,
    FrozenSet,
    /// These three are updated from each argument; a `defaultdict` has its factory's iterator first.
    Dict,
    Counter,
    DefaultDict,
    /// The items, and `maxlen=`.
    Deque,
    Int,
    Str,
    Repr,
    Bin,
    /// A value and its format specification.
    Format,
    /// `template % values`.
    Interpolate,
    Ord,
    Chr,
    PowerModulo,
    Lcm,
    Comb,
    Permutations,
    CombinationsWithReplacement,
    /// `product`, from a list of its arguments and the value of `repeat=`.
    ProductOfAll,
    /// `zip`, from a list of its arguments.
    ZipAll,
    DeepCopy,
    Iter,
    Next,
    /// The receiver comes first.
    Method(Method),
}

impl Routine {
    pub(crate) fn result(self) -> Type {
        match self {
            // `Fail` gives nothing, so it must not spoil the type of a conditional.
            Self::Fail | Self::Parameter(_) | Self::RangeCount | Self::Int | Self::Ord => Type::Int,
            Self::PowerModulo | Self::Lcm | Self::Comb => Type::Int,
            Self::IsNone | Self::IsInstance(_) | Self::HasType(_) => Type::Bool,
            Self::Math(function) => function.signature().result,
            Self::Method(method) => method.signature().result,
            _ => Type::Any,
        }
    }
}

/// A type that `isinstance` can test for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Int,
    Bool,
    Float,
    Str,
    Tuple,
    List,
    Set,
    FrozenSet,
    Dict,
    Counter,
    DefaultDict,
    Deque,
    Range,
}

impl Class {
    /// The class that this one is a subclass of, or else itself.
    pub(crate) fn base(self) -> Self {
        match self {
            Self::Bool => Self::Int,
            Self::Counter | Self::DefaultDict => Self::Dict,
            other => other,
        }
    }
}

pub(crate) struct Signature {
    pub name: &'static str,
    /// The fewest and the most arguments, apart from a method's receiver.
    pub arguments: (usize, usize),
    result: Type,
}

macro_rules! signatures {
    ($(#[$doc:meta])* $kind:ident: $($variant:ident $name:literal $fewest:literal $most:literal $result:ident,)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $kind { $($variant),* }

        impl $kind {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) fn signature(self) -> Signature {
                match self {
                    $(Self::$variant => {
                        Signature { name: $name, arguments: ($fewest, $most), result: Type::$result }
                    })*
                }
            }
        }
    };
}

signatures! {
    /// A function of numbers. Those whose result is `Any` may give a float. `Hypot` takes a list.
    Math:
    Floor "floor" 1 1 Int,
    Ceil "ceil" 1 1 Int,
    Trunc "trunc" 1 1 Int,
    Round "round" 1 1 Int,
    RoundTo "round" 2 2 Any,
    IsFinite "isfinite" 1 1 Bool,
    IsInfinite "isinf" 1 1 Bool,
    IsNan "isnan" 1 1 Bool,
    IsInteger "is_integer" 1 1 Bool,
    Float "float" 1 1 Any,
    Magnitude "fabs" 1 1 Any,
    Sqrt "sqrt" 1 1 Any,
    Cbrt "cbrt" 1 1 Any,
    Exp "exp" 1 1 Any,
    Log "log" 1 2 Any,
    Log2 "log2" 1 1 Any,
    Log10 "log10" 1 1 Any,
    Pow "math.pow" 2 2 Any,
    Remainder "fmod" 2 2 Any,
    CopySign "copysign" 2 2 Any,
    Hypot "hypot" 1 1 Any,
    Sin "sin" 1 1 Any,
    Cos "cos" 1 1 Any,
    Tan "tan" 1 1 Any,
    Atan "atan" 1 1 Any,
    Atan2 "atan2" 2 2 Any,
}

signatures! {
    /// A method of a string or a container; the receiver's type picks the meaning.
    Method:
    Append "append" 1 1 Any,
    Extend "extend" 1 1 Any,
    Insert "insert" 2 2 Any,
    Pop "pop" 0 2 Any,
    Remove "remove" 1 1 Any,
    Reverse "reverse" 0 0 Any,
    Clear "clear" 0 0 Any,
    Copy "copy" 0 0 Any,
    Count "count" 1 3 Int,
    Index "index" 1 3 Int,
    Add "add" 1 1 Any,
    Discard "discard" 1 1 Any,
    Update "update" 0 255 Any,
    Union "union" 0 255 Any,
    Intersection "intersection" 0 255 Any,
    Difference "difference" 0 255 Any,
    SymmetricDifference "symmetric_difference" 1 1 Any,
    IntersectionUpdate "intersection_update" 0 255 Any,
    DifferenceUpdate "difference_update" 0 255 Any,
    SymmetricDifferenceUpdate "symmetric_difference_update" 1 1 Any,
    IsSubset "issubset" 1 1 Bool,
    IsSuperset "issuperset" 1 1 Bool,
    IsDisjoint "isdisjoint" 1 1 Bool,
    Keys "keys" 0 0 Any,
    Values "values" 0 0 Any,
    Items "items" 0 0 Any,
    Get "get" 1 2 Any,
    SetDefault "setdefault" 1 2 Any,
    PopItem "popitem" 0 0 Any,
    MostCommon "most_common" 0 1 Any,
    Elements "elements" 0 0 Any,
    Subtract "subtract" 0 1 Any,
    Total "total" 0 0 Any,
    AppendLeft "appendleft" 1 1 Any,
    ExtendLeft "extendleft" 1 1 Any,
    PopLeft "popleft" 0 0 Any,
    Rotate "rotate" 0 1 Any,
    Format "format" 0 255 Any,
    Join "join" 1 1 Any,
    Split "split" 0 2 Any,
    RightSplit "rsplit" 0 2 Any,
    Partition "partition" 1 1 Any,
    RightPartition "rpartition" 1 1 Any,
    Replace "replace" 2 3 Any,
    Find "find" 1 3 Int,
    RightFind "rfind" 1 3 Int,
    RightIndex "rindex" 1 3 Int,
    StartsWith "startswith" 1 3 Bool,
    EndsWith "endswith" 1 3 Bool,
    Strip "strip" 0 1 Any,
    LeftStrip "lstrip" 0 1 Any,
    RightStrip "rstrip" 0 1 Any,
    RemovePrefix "removeprefix" 1 1 Any,
    RemoveSuffix "removesuffix" 1 1 Any,
    Upper "upper" 0 0 Any,
    Lower "lower" 0 0 Any,
    SwapCase "swapcase" 0 0 Any,
    ZeroFill "zfill" 1 1 Any,
    LeftJustify "ljust" 1 2 Any,
    RightJustify "rjust" 1 2 Any,
    IsDigit "isdigit" 0 0 Bool,
    IsDecimal "isdecimal" 0 0 Bool,
    IsAlpha "isalpha" 0 0 Bool,
    IsAlphanumeric "isalnum" 0 0 Bool,
    IsSpace "isspace" 0 0 Bool,
    IsUpper "isupper" 0 0 Bool,
    IsLower "islower" 0 0 Bool,
}
