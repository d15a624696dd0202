use grundy_catalogue::Options;
use itertools::Itertools;

use super::*;
use crate::front::{Setup, Source};

fn open(line: &str, convention: Convention) -> Match {
    let words = line.split(' ').map(String::from).collect_vec();
    let source = match &*words[0] {
        "ring" => Source::graph("digraph { a -> b -> a; a -> d; b -> c -> end; d -> end }"),
        word => Source::named(word),
    };
    let (options, budget) = (Options { convention, ..Options::default() }, Budget::default());
    let (session, sum) =
        Setup::new(source).options(options).open_typed(&words[1..], &budget).unwrap();
    session.play(sum, &budget).unwrap().game
}

fn find(game: &mut Match, text: &str) -> Result<SumMove> {
    game.find(&MoveQuery::read(text, game)?, &Budget::default())
}

/// The position after a typed move, or the objection to it.
fn after(line: &str, text: &str) -> String {
    let mut game = open(line, Convention::Normal);
    match find(&mut game, text) {
        Ok(chosen) => {
            game.play(&chosen);
            game.components().iter().map(|component| &component.position).join(" ")
        }
        Err(error) => error.to_string(),
    }
}

fn all_moves(game: &Match) -> Vec<SumMove> {
    let of = |component| {
        let moves = game.moves(component, usize::MAX, &Budget::default()).unwrap().moves;
        moves.into_iter().map(move |chosen| SumMove { component, chosen })
    };
    (0..game.components().len()).flat_map(of).collect()
}

/// Plain minimax, which knows nothing of values.
fn mover_wins(game: &mut Match) -> bool {
    if let Some(ending) = game.ending(&Budget::default()).unwrap() {
        return ending == Outcome::Win;
    }
    all_moves(game).iter().any(|chosen| {
        game.play(chosen);
        let wins = !mover_wins(game);
        game.undo();
        wins
    })
}

const SMALL: [&str; 12] = [
    "nim 2 3 2",
    "kayles 6",
    "grundy 9",
    "lasker 2 3",
    "wythoff 3,4",
    "cram 3x3",
    "chomp 3x3",
    "arc-kayles cycle:6",
    "staircase 0,1,2",
    "fibonacci 9",
    "../../examples/kayles.py 3 + nim 2",
    "../../examples/queens.py 3,4 2,1",
];

#[test]
fn advice_never_misses_a_win() {
    let mut random = fastrand::Rng::with_seed(1);
    for (line, convention) in
        SMALL.into_iter().cartesian_product([Convention::Normal, Convention::Misere])
    {
        if line.contains("queens") && convention == Convention::Misere {
            continue;
        }
        let mut game = open(line, convention);
        while game.ending(&Budget::default()).unwrap().is_none() {
            let advice = game.advise(&Budget::default()).unwrap();
            let wins = mover_wins(&mut game);
            assert_eq!(advice.outcome, Outcome::win_if(wins), "{line}");
            assert!(all_moves(&game).contains(&advice.chosen), "{line}");
            game.play(&advice.chosen);
            assert_eq!(mover_wins(&mut game), !wins, "{line}");
            game.undo();
            game.play(&random.choice(all_moves(&game)).unwrap());
        }
    }
}

#[test]
fn advice_keeps_a_draw() {
    let mut game = open("ring a", Convention::Loopy);
    let advice = game.advise(&Budget::default()).unwrap();
    assert_eq!((advice.outcome, advice.chosen.chosen.leaves()), (Outcome::Draw, "b".into()));
}

#[test]
fn a_lost_engine_does_not_hand_over_the_goal() {
    let mut game = open("../../examples/queens.py 3,5", Convention::Normal);
    let advice = game.advise(&Budget::default()).unwrap();
    let [x, y] = advice.chosen.chosen.to[0].coordinates::<u8>().unwrap()[..] else { panic!() };
    assert!(advice.outcome == Outcome::Lose && x != y && x * y != 0);
}

#[test]
fn every_move_is_found_by_its_spelling_and_by_what_it_leaves() {
    for line in
        SMALL.into_iter().chain(["ring a b", "moore:2 1,2,2", "turning:1-3 thth", "beans 3"])
    {
        let mut game = open(line.replace("2 3 2", "2 3").as_str(), Convention::Normal);
        for chosen in all_moves(&game) {
            let result = |found: SumMove| {
                (found.component, found.chosen.to.into_iter().sorted().collect_vec())
            };
            let text = spell(&game, &chosen);
            assert_eq!(
                find(&mut game, &text).map(result),
                Ok(result(chosen.clone())),
                "{line}: {text}"
            );
            let leaves = chosen.chosen.to.iter().map(Position::to_string).collect();
            let found =
                game.find(&MoveQuery::leaving(chosen.component, leaves), &Budget::default());
            assert_eq!(found.unwrap().chosen.to, chosen.chosen.to, "{line}");
        }
    }
}

#[test]
fn the_rule_of_a_heap_allows_just_its_listed_moves() {
    for code in
        ["0.77", "4!.0", "0.3F", "4.[3]", "0.[07]", "{2+}!.0", "0.8?", "4=.06", "allbut:2,3"]
    {
        let mut game = open(&format!("{code} 7"), Convention::Normal);
        let listed = all_moves(&game).into_iter().map(|found| found.chosen.to).collect_vec();
        for parts in (0..=4).flat_map(|count| (1..=8).combinations_with_replacement(count)) {
            let is_listed = listed.contains(&parts.iter().copied().map(Position::int).collect());
            let text = format!("-> {}", parts.iter().join(" "));
            assert_eq!(find(&mut game, &text).is_ok(), is_listed, "{code} {text}");
        }
    }
}

#[test]
fn moves_are_read_in_each_games_own_terms() {
    for text in [
        "2 3",
        "2: 3",
        "2: take 3",
        "Take 3 from heap 2",
        "take 3 from 2",
        "4 -> 1",
        "from 4 to 1",
        "take 3 from heap 2, 4 → 1",
    ] {
        assert_eq!(after("nim 3 4 5", text), "3 1 5", "{text}");
    }
    for (line, text, expected) in [
        ("nim 3 4 5", "take 5", "3 4 0"),
        ("nim 5", "take 2 from 5", "3"),
        ("nim 5", "5", "0"),
        ("nim 1e30", "take 10^30-7", "7"),
        ("kayles 9", "take 2", "7"),
        ("kayles 9", "take 1 leave 5 + 3", "3 5"),
        ("kayles 7", "-> 3+3", "3 3"),
        ("kayles 7", "take 1 -> 2+4", "2 4"),
        ("lasker 6", "4+2", "2 4"),
        ("grundy 6 3", "1: 4 + 2", "2 4 3"),
        ("nim 1e30", "-> 2^3+1", "9"),
        ("wythoff 3,5", "1,3", "(1, 3)"),
        ("queens 3,5 7,7", "2: (7, 2)", "(3, 5) (7, 2)"),
        ("wythoff 3,5", "to 1,3", "(1, 3)"),
        ("wythoff 3,5", "(3, 5) -> (3, 1)", "(3, 1)"),
        ("chomp 2x3", "2 2", "3,1"),
        ("chomp 2x3", "bite at column 3, row 1", "2x2"),
        ("cram 2x2", "1,2 1,1", "##|.."),
        ("ring a b", "a d", "d b"),
        ("ring a b", "c", "a c"),
        ("../../examples/kayles.py 5", "take 2 left 1", "1 2"),
        ("../../examples/kayles.py 5", "-> 4", "0 4"),
        ("../../examples/kayles.py 5", "left 2 take 1", "2 2"),
        ("../../examples/subtraction.py 5", "take 2 from 5", "3"),
    ] {
        assert_eq!(after(line, text), expected, "{line}: {text}");
    }
}

#[test]
fn an_illegal_move_is_explained() {
    for (line, text, expected) in [
        ("nim 3 4", "1: take 4", "a heap of 3 has no 4 tokens"),
        ("nim 3", "take 3 -> 1", "taking 3 from 3 leaves 0, not 1"),
        ("nim 3 4", "2 9", "a heap of 4 has no 9 tokens"),
        ("nim 3 4", "3: take 1", "there is no heap 3"),
        ("nim 3 4", "take 1", "`1: take 1`, `2: take 1`"),
        ("subtract:1,3,4 9", "2", "allowed here are 1, 3, 4"),
        ("grundy 8", "-> 4 4", "all different"),
        ("nim 8", "-> 3 4", "must leave 0 or 1 heaps, not 2"),
        ("chomp 2x3", "1 1", "here column can be 2, 3"),
        ("wythoff 3,5", "-> 2,2", "no such move turns (3, 5) into (2, 2)"),
        ("wythoff 3,5", "2,2", "no such move turns (3, 5) into (2, 2)"),
        ("nim 3 4", "banana", "`banana` is not a move"),
        ("cram 2x2", "1,1 2,2", "two neighbours"),
        ("ring a", "end", "it can become b, d"),
        ("cram 2x2", "hello", "`hello` is not how"),
    ] {
        let objection = after(line, text);
        assert!(objection.contains(expected), "{line}: {text}: {objection}");
    }
}

#[test]
fn a_winning_move_is_found_among_too_many_to_list() {
    let mut game = open("wythoff 1e18,2e18", Convention::Normal);
    let advised = game.advise(&Budget::default()).unwrap().chosen;
    let text = spell(&game, &advised);
    assert_eq!(find(&mut game, &text), Ok(advised));
}

#[test]
fn a_board_tells_the_cells_of_a_move() {
    let game = open("chomp 3,2", Convention::Normal);
    let (ruleset, position) = (&*game.game_of(0).ruleset, &game.components()[0].position);
    assert_eq!(Grid::of(ruleset, position).unwrap().rows, ["!oo", "oo"]);
    let cells = Grid::cells_of(ruleset, position, &all_moves(&game)[0].chosen);
    assert_eq!(cells, [vec![[0, 1]], vec![[0, 1], [0, 2], [1, 1]]]);
}

#[test]
fn a_move_in_one_of_two_boards_too_large_to_solve_is_copied_in_the_other() {
    let (mut game, mut random) =
        (open("cram 7x9 9x7", Convention::Normal), fastrand::Rng::with_seed(2));
    let budget = Budget::default().allow(grundy_core::Work::seconds(5));
    for _ in 0..3 {
        game.play(&random.choice(all_moves(&game)).unwrap());
        let advice = game.advise(&budget).unwrap();
        assert_eq!(advice.outcome, Outcome::Win);
        game.play(&advice.chosen);
    }
}

#[test]
fn a_copy_is_advised_exactly_where_it_wins() {
    for (line, wins) in [("cram 2x3 3x2 2x2", true), ("cram 2x3 3x2 1x2", false)] {
        let mut game = open(line, Convention::Normal);
        for chosen in all_moves(&game).iter().filter(|chosen| chosen.component < 2) {
            game.play(chosen);
            let copy = game.winning_copy(&Budget::default()).unwrap();
            assert_eq!(copy.is_some(), wins, "{line}");
            if let Some(copy) = copy {
                game.play(&copy.chosen);
                assert!(!mover_wins(&mut game), "{line}");
                game.undo();
            }
            game.undo();
        }
    }
}
