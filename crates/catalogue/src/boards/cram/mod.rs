//! Cram: players take turns to lay a domino on two free cells.

mod board;
mod compact;
mod images;
mod lanes;
mod lattice;
mod rim;
#[cfg(test)]
mod tests;

use grundy_core::{Budget, ComponentName, Flow, Move, Position, Result, Ruleset, Visit};

use self::board::{Cell, CramBoard};
use self::compact::Compact;
use self::lattice::Lattice;
use super::engine::{Arena, FrameSearch, Framed};
use super::picture::{draw_board, labelled_cell};

const LABELS: [[&str; 2]; 2] = [["row", "column"], ["row2", "column2"]];
/// Few boards have a larger value.
const COMMON: u32 = 3;

pub(super) struct Cram;

fn domino(chosen: &Move) -> Option<[Cell; 2]> {
    Some([labelled_cell(chosen, LABELS[0])?, labelled_cell(chosen, LABELS[1])?])
}

/// The board's size and free cells, numbered row by row, once it lies with its long side across.
fn laid_flat(board: &CramBoard) -> ((usize, usize), Vec<usize>) {
    let CramBoard { rows, columns, .. } = *board;
    let number =
        |(row, column)| if rows <= columns { row * columns + column } else { column * rows + row };
    ((rows.min(columns), rows.max(columns)), board.free_cells().map(number).collect())
}

impl Ruleset for Cram {
    fn name(&self) -> &str {
        "cram"
    }

    fn draws_with_hash(&self) -> bool {
        true
    }

    fn noun(&self) -> &str {
        "board"
    }

    fn coordinates(&self) -> Vec<String> {
        vec!["rows".into(), "columns".into()]
    }

    fn read(&self, word: &str, _: &Budget) -> Result<Position> {
        Ok(CramBoard::read(word)?.position())
    }

    fn start(&self, typed: Position, _: &Budget) -> Result<Vec<Position>> {
        CramBoard::of(&typed)?;
        Ok(vec![typed])
    }

    fn moves(&self, position: &Position, budget: &Budget, visit: &mut Visit<'_>) -> Result<Flow> {
        budget.check()?;
        let board = CramBoard::of(position)?;
        for first @ (row, column) in board.free_cells() {
            for second in [(row, column + 1), (row + 1, column)]
                .into_iter()
                .filter(|&cell| board.is_free(cell))
            {
                let mut next = Move::to([board.toggled([first, second]).position()]);
                for ([row_label, column_label], (row, column)) in
                    LABELS.into_iter().zip([first, second])
                {
                    next = next.with(row_label, row + 1).with(column_label, column + 1);
                }
                if visit(next)?.is_break() {
                    return Ok(Flow::Break(()));
                }
            }
        }
        Ok(Flow::Continue(()))
    }

    fn simplify(&self, position: Position) -> Vec<Position> {
        let Ok(board) = CramBoard::of(&position) else { return vec![position] };
        let ((rows, columns), cells) = laid_flat(&board);
        let parts = Lattice::<3>::components(rows, columns, &cells);
        parts
            .iter()
            .filter_map(|part| CramBoard::around(part))
            .map(|board| board.position())
            .collect()
    }

    fn describe(&self, component: ComponentName<'_>, _: &Position, chosen: &Move) -> String {
        match domino(chosen).map(|cells| cells.map(|(row, column)| (row + 1, column + 1))) {
            Some([(row, column), (same, next)]) if row == same => {
                format!("on {component}, cover columns {column} and {next} of row {row}")
            }
            Some([(row, column), (next, _)]) => {
                format!("on {component}, cover rows {row} and {next} of column {column}")
            }
            None => format!("on {component}, leave {}", chosen.leaves()),
        }
    }

    fn draw(&self, position: &Position, chosen: Option<&Move>) -> Option<String> {
        let board = CramBoard::of(position).ok().filter(|board| board.rows > 0)?;
        let laid = chosen.and_then(domino);
        Some(draw_board(board.rows, board.columns, |row, column| match laid {
            Some(cells) if cells.contains(&(row, column)) => 'X',
            _ if board.is_free((row, column)) => '.',
            _ => '#',
        }))
    }
}

impl Framed for Cram {
    type Frame = (usize, usize);

    const REDUCTIONS: &str = "splitting, the board's symmetries and the mirror strategy";

    fn locate(&self, position: &Position, _: &Budget) -> Result<(Self::Frame, Vec<usize>)> {
        Ok(laid_flat(&CramBoard::of(position)?))
    }

    fn open(&self, &(rows, columns): &Self::Frame) -> Box<dyn FrameSearch> {
        if Compact::fits(rows, columns) {
            Compact::new(rows, columns).into_search()
        } else if Lattice::<2>::fits(rows, columns) {
            Lattice::<2>::new(rows, columns).into_search()
        } else {
            Lattice::<3>::new(rows, columns).into_search()
        }
    }
}
