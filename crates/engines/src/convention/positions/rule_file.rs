//! The options of a rule file's position, from its compiled moves, with no `Position` for a known node.

use grundy_core::{Budget, Lease, Position, Result};
use grundy_rules::RuleFile;
use grundy_rules::execution::{
    Fallible, Gauge, Listener, Machine, MoveLog, Value, arguments_of, position_of,
};
use smallvec::SmallVec;

use super::{END, Positions};

/// In the rules' own steps: naming a known node, and making a position to look it up.
const KNOWN_PART: usize = 2;
const OTHER_PART: usize = 80;

/// A box may have this many cells for each node, beyond a few.
const CELLS_A_NODE: usize = 8;
const FEW_CELLS: usize = 1 << 12;
/// How many words of a log are gathered before they join the list.
const BATCH: usize = 256;

/// The nodes of some positions in a box at the origin. Any other position has [`END`].
pub(super) struct NodeBox {
    extents: Vec<usize>,
    nodes: Vec<u32>,
    lease: Lease,
}

impl NodeBox {
    pub fn new(budget: &Budget) -> Self {
        Self { extents: Vec::new(), nodes: Vec::new(), lease: budget.empty_lease() }
    }

    #[inline]
    fn locate(&self, coordinates: &[i64]) -> Option<usize> {
        coordinates.iter().zip(&self.extents).try_fold(0, |index, (&at, &extent)| {
            ((at as u64) < extent as u64).then(|| index * extent + at as usize)
        })
    }

    #[inline]
    fn get(&self, coordinates: &[i64]) -> Option<u32> {
        self.nodes.get(self.locate(coordinates)?).copied().filter(|&node| node != END)
    }

    /// Fills `batch` from `log`. Gives the number of words, and the part that stopped it, if any.
    fn read<'a>(&self, log: &mut MoveLog<'a>, batch: &mut [u32]) -> (usize, Option<&'a [i64]>) {
        for (count, word) in batch.iter_mut().enumerate() {
            *word = match log.next() {
                None => return (count, None),
                Some(None) => END,
                Some(Some(coordinates)) => match self.get(coordinates) {
                    Some(node) => node,
                    None => return (count, Some(coordinates)),
                },
            };
        }
        (batch.len(), None)
    }

    /// The box grows by starting over, unless it would be too empty for the `known` nodes.
    fn keep(&mut self, coordinates: &[i64], node: u32, known: usize) -> Result<()> {
        self.extents.resize(coordinates.len(), 0);
        if self.locate(coordinates).is_none() {
            let grown = |(&at, &extent): (&i64, &usize)| {
                Some(
                    usize::try_from(at)
                        .ok()?
                        .checked_add(1)?
                        .checked_next_power_of_two()?
                        .max(extent),
                )
            };
            let extents: Option<SmallVec<[usize; 4]>> =
                coordinates.iter().zip(&self.extents).map(grown).collect();
            let Some(extents) = extents else { return Ok(()) };
            let cells = extents.iter().copied().fold(1, usize::saturating_mul);
            if cells > FEW_CELLS + CELLS_A_NODE * known {
                return Ok(());
            }
            self.lease.resize(cells * size_of::<u32>())?;
            (self.extents, self.nodes) = (extents.into_vec(), vec![END; cells]);
        }
        if let Some(index) = self.locate(coordinates) {
            self.nodes[index] = node;
        }
        Ok(())
    }
}

struct Options<'a> {
    positions: &'a mut Positions,
    flat: &'a mut Vec<u32>,
    lease: &'a mut Lease,
    /// The start and the end of some parts of the move in hand, and how many more copies follow.
    repeats: Vec<(usize, usize, usize)>,
}

impl Positions {
    pub(super) fn push_options_by_rules(
        &mut self,
        rules: &RuleFile,
        position: &Position,
        flat: &mut Vec<u32>,
        lease: &mut Lease,
    ) -> Result<()> {
        let (budget, arguments) = (self.budget.clone(), arguments_of(position, rules.arity())?);
        let mut machine = rules.machine(true, &budget);
        let mut options = Options { positions: self, flat, lease, repeats: Vec::new() };
        let listed = rules.list(&mut machine, &arguments, &mut options);
        listed.map_err(|fault| machine.at_stop(rules.report(fault)))
    }
}

impl Options<'_> {
    #[inline(always)]
    fn push_integers(&mut self, coordinates: &[i64], gauge: &mut Gauge) -> Fallible<()> {
        let node = match self.positions.node_box.get(coordinates) {
            Some(node) => node,
            None => self.find_integers(coordinates, gauge)?,
        };
        Ok(self.lease.push(self.flat, node)?)
    }

    #[cold]
    fn find_integers(&mut self, coordinates: &[i64], gauge: &mut Gauge) -> Fallible<u32> {
        gauge.spend(OTHER_PART)?;
        let node = self.positions.node(Position::from_coordinates(coordinates.iter().copied()))?;
        let known = self.positions.len();
        self.positions.node_box.keep(coordinates, node, known)?;
        Ok(node)
    }

    #[inline(always)]
    fn end_move(&mut self) -> Result<()> {
        while let Some((start, end, more)) = self.repeats.pop() {
            self.lease.reserve(self.flat, (end - start).saturating_mul(more))?;
            (0..more).for_each(|_| self.flat.extend_from_within(start..end));
        }
        self.lease.push(self.flat, END)
    }
}

impl Listener for Options<'_> {
    fn part(&mut self, machine: &mut Machine, arguments: &[Value]) -> Fallible<Option<u32>> {
        let integer =
            |value: &Value| if let Value::Int(value) = value { Some(*value) } else { None };
        let gauge = &mut machine.gauge;
        gauge.spend(KNOWN_PART)?;
        match arguments.iter().map(integer).collect::<Option<SmallVec<[i64; 4]>>>() {
            Some(coordinates) => self.push_integers(&coordinates, gauge)?,
            None => {
                gauge.spend(OTHER_PART)?;
                let node = self.positions.node(position_of(arguments, gauge)?)?;
                gauge.release();
                self.lease.push(self.flat, node)?;
            }
        }
        Ok(None)
    }

    fn finish(&mut self, _: Option<u32>, _: &[(&str, i64)], _: &mut Gauge) -> Fallible<()> {
        Ok(self.end_move()?)
    }

    fn repeat(&mut self, parts: usize, more: usize) {
        self.repeats.push((self.flat.len() - parts, self.flat.len(), more));
    }

    fn reads_logs(&self) -> bool {
        true
    }

    fn read_log(&mut self, mut log: MoveLog<'_>, gauge: &mut Gauge) -> Fallible<()> {
        let (before, mut batch) = (self.flat.len(), [END; BATCH]);
        // Only the move in hand can have parts to repeat.
        while !self.repeats.is_empty()
            && let Some(entry) = log.next()
        {
            match entry {
                Some(coordinates) => self.push_integers(coordinates, gauge)?,
                None => self.end_move()?,
            }
        }
        loop {
            let (count, unknown) = self.positions.node_box.read(&mut log, &mut batch);
            self.lease.reserve(self.flat, count)?;
            self.flat.extend_from_slice(&batch[..count]);
            match unknown {
                Some(coordinates) => self.push_integers(coordinates, gauge)?,
                None if count < BATCH => break,
                None => {}
            }
        }
        gauge.spend(KNOWN_PART * (self.flat.len() - before))
    }
}
