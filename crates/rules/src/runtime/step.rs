//! The meaning of each instruction. The interpreter runs them all; compiled code runs those that
//! it has no fast path for.

use smallvec::SmallVec;

use super::heap::Sequence;
use super::iterator::State;
use super::join::{are_alike, join};
use super::machine::{Listener, Machine, NoMoves};
use super::operator;
use super::value::Value;
use crate::code::{CHUNK, Instruction, Label, Op, Register};
use crate::fault::{Fallible, Fault};
use crate::ir::{BinaryOp, Role};

/// The steps for handing a part to the listener.
const PART: usize = 4;

#[derive(Clone, Copy)]
pub(crate) enum Advance {
    Next,
    Jump(Label),
    Return,
    Yield,
}

impl<'a> Machine<'a> {
    #[inline(always)]
    pub(crate) fn step(
        &mut self,
        instruction: &'a Instruction,
        frame: &mut [Value],
        listener: &mut dyn Listener,
    ) -> Fallible<Advance> {
        let from = &instruction.from[..];
        let operand = |index: usize| &frame[from[index]];
        let result = match instruction.op {
            Op::Int(value) => Value::Int(value),
            Op::Bool(value) => Value::boolean(value),
            Op::None => Value::None,
            Op::Unbind => Value::Unbound,
            Op::Constant(index) => self.constants[index].clone(),
            Op::Copy => operand(0).copy(),
            Op::Integer => Value::Int(operand(0).int()?),
            Op::Unary(op) => operator::unary(op, operand(0))?,
            Op::Binary(op) => operator::binary(op, operand(0), operand(1), &mut self.gauge)?,
            Op::Wrapping(op) => Value::Int(wrapping(op, operand(0).int()?, operand(1).int()?)),
            Op::Compare(op) => Value::boolean(self.compare(op, operand(0), operand(1))?),
            Op::Builtin(builtin) => match from.len() {
                1 => self.builtin(builtin, &[operand(0)])?,
                2 => self.builtin(builtin, &[operand(0), operand(1)])?,
                3 => self.builtin(builtin, &[operand(0), operand(1), operand(2)])?,
                count => {
                    self.builtin(builtin, &(0..count).map(operand).collect::<SmallVec<[_; 6]>>())?
                }
            },
            Op::Tuple => Value::Tuple(self.sequence(from, frame)?),
            Op::List => Value::List(self.sequence(from, frame)?),
            Op::Alike { allows_text } => Value::boolean(are_alike(from, frame, allows_text)),
            Op::Join { ref pieces, makes_list } => {
                join(pieces, makes_list, from, frame, &mut self.gauge)?
            }
            Op::Unpack { count, star } => self.unpack(operand(0), count, star)?,
            Op::Iterate => self.iterate(operand(0))?,
            Op::Next { exit } => match self.turn(operand(0), operand(1).int()? as usize)? {
                Some(item) => item,
                None => return Ok(Advance::Jump(exit)),
            },
            Op::Count => Value::Int(operand(0).int()? + 1),
            Op::Chunk => {
                let first = operand(0).int()?;
                let count = first.abs_diff(operand(1).int()?).min(CHUNK);
                self.gauge.spend(count.saturating_sub(1) as usize)?;
                Value::Int(first + count as i64)
            }
            Op::Tick => return self.gauge.spend(0).map(|()| Advance::Next),
            Op::Jump(target) => return Ok(Advance::Jump(target)),
            Op::Branch { then, otherwise } => {
                return Ok(Advance::Jump(if operand(0).is_true() { then } else { otherwise }));
            }
            Op::Return | Op::Yield => {
                self.result = from.first().map_or(Value::None, |&register| frame[register].copy());
                return Ok(if matches!(instruction.op, Op::Yield) {
                    Advance::Yield
                } else {
                    Advance::Return
                });
            }
            Op::Call(function) => self.call_helper(function, from, frame)?,
            Op::Part | Op::Leave => Value::Int(self.leave(instruction, frame, listener)?),
            Op::Repeat { parts } => {
                listener.repeat(parts, operand(0).int()? as usize);
                return Ok(Advance::Next);
            }
            Op::Finish { .. } | Op::Delegate { .. } => {
                return self.with_labels(instruction, frame, listener).map(|()| Advance::Next);
            }
        };
        frame[instruction.to].set(result);
        Ok(Advance::Next)
    }

    /// The item for the next turn of a loop, at the price that compiled code pays for it.
    #[inline]
    fn turn(&mut self, source: &Value, place: usize) -> Fallible<Option<Value>> {
        let (Value::Tuple(items) | Value::List(items)) = source else {
            return self.item(source, place);
        };
        let item = items.items().get(place).map(Value::copy);
        item.map(|item| self.gauge.spend(0).map(|()| item)).transpose()
    }

    fn sequence(&mut self, from: &[Register], frame: &[Value]) -> Fallible<Sequence> {
        self.gauge.reserve(from.len() + 4)?;
        Ok(Sequence::of(from.iter().map(|&register| frame[register].copy())))
    }

    fn call_helper(
        &mut self,
        function: usize,
        from: &[Register],
        frame: &[Value],
    ) -> Fallible<Value> {
        let arguments = from.iter().map(|&register| &frame[register]);
        let procedure = &self.code.procedures[function];
        if let Some(cache) = procedure.cache {
            return self.call_cached(function, cache, &arguments.collect::<SmallVec<[_; 4]>>());
        }
        if procedure.role != Role::Generator {
            return self.call(function, arguments, &mut NoMoves);
        }
        self.gauge.reserve(64)?;
        Ok(State::Generator { function, frame: self.frame(function, arguments), resume: 0 }.into())
    }

    /// Adds what an [`Op::Part`] or an [`Op::Leave`] names to the value of the move so far.
    #[inline]
    pub(crate) fn leave(
        &mut self,
        instruction: &Instruction,
        frame: &[Value],
        listener: &mut dyn Listener,
    ) -> Fallible<i64> {
        let mut sum = u32::try_from(frame[instruction.from[0]].int()?).ok();
        let mut add = |value: Option<u32>| sum = sum.zip(value).map(|(sum, value)| sum ^ value);
        match (&instruction.op, &instruction.from[1..]) {
            (Op::Leave, &[leaves]) if let Value::List(parts) = &frame[leaves] => {
                for part in parts.items().iter() {
                    self.gauge.spend(1)?;
                    self.note_split(part, instruction, frame)?;
                    add(self.part(part, listener)?);
                }
            }
            // What is no list cannot have been added to one.
            (Op::Leave, &[part]) if self.code.arity == 1 && !frame[part].is_plain() => {
                self.gauge.spend(PART)?;
                add(listener.only_part(self, std::slice::from_ref(&frame[part]))?);
            }
            (Op::Leave, &[part]) => add(self.part(&frame[part], listener)?),
            (_, &[part]) => {
                self.note_split(&frame[part], instruction, frame)?;
                add(self.part(&frame[part], listener)?);
            }
            (_, coordinates) => {
                let arguments: SmallVec<[Value; 4]> =
                    coordinates.iter().map(|&at| frame[at].copy()).collect();
                add(listener.part(self, &arguments)?);
            }
        }
        Ok(sum.map_or(-1, i64::from))
    }

    /// Remembers a move that takes a sequence apart into integers, in case the rules cannot use them.
    #[inline]
    fn note_split(&self, part: &Value, instruction: &Instruction, frame: &[Value]) -> Fallible<()> {
        let split_at = &self.code.split_at;
        if matches!(part, Value::Int(_)) && !frame[0].is_plain() && split_at.get().is_none() {
            if self.gauge.is_tentative() {
                return Err(Fault::stop());
            }
            split_at.get_or_init(|| instruction.location);
        }
        Ok(())
    }

    #[inline(always)]
    fn part(&mut self, position: &Value, listener: &mut dyn Listener) -> Fallible<Option<u32>> {
        let arity = self.code.arity;
        // Compiled code reads an integer's value off the board for nothing, if that is known.
        if !matches!(position, Value::Int(_)) {
            self.gauge.spend(PART)?;
            if let Value::Copies(copies) = position {
                listener.repeat(copies.0, copies.1);
                return Ok(Some(0));
            }
        }
        match position {
            _ if arity == 1 => listener.part(self, std::slice::from_ref(position)),
            Value::Tuple(items) if items.len() == arity => listener.part(self, &items.items()),
            _ => Err(wrong_arity(arity, position)),
        }
    }

    /// Runs an [`Op::Finish`] or an [`Op::Delegate`], whose last operands are labels.
    fn with_labels(
        &mut self,
        instruction: &'a Instruction,
        frame: &[Value],
        listener: &mut dyn Listener,
    ) -> Fallible<()> {
        let (Op::Finish { labels: names } | Op::Delegate { labels: names, .. }) = &instruction.op
        else {
            return Ok(());
        };
        let (operands, labels) = instruction.from.split_at(instruction.from.len() - names.len());
        let outer = self.labels.len();
        self.labels.extend(names.iter().zip(labels).filter_map(|(name, &register)| {
            match frame[register] {
                Value::Int(value) => Some((name.as_str(), value)),
                _ => None,
            }
        }));
        let result = match instruction.op {
            Op::Delegate { function, .. } => self
                .call(function, operands.iter().map(|&register| &frame[register]), listener)
                .map(drop),
            _ => listener.finish(
                u32::try_from(frame[operands[0]].int()?).ok(),
                &self.labels,
                &mut self.gauge,
            ),
        };
        self.labels.truncate(outer);
        result
    }
}

#[cold]
fn wrong_arity(arity: usize, position: &Value) -> Fault {
    Fault::new(format!("moves takes {arity} arguments, but this move leaves {}", position.brief()))
        .help(format!(
            "a position is a tuple of {arity} items; square brackets make a sum of positions, so write tuple(...) around a list that is one; \
             and what `moves` returns holds all its options, so return a lone one in a list"
        ))
}

fn wrapping(op: BinaryOp, a: i64, b: i64) -> i64 {
    match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Subtract => a.wrapping_sub(b),
        _ => a.wrapping_mul(b),
    }
}
