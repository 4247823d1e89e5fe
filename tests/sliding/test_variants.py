"""The metric `multi`, alike tiles and `?`, against a plain breadth-first search."""

import math
import os
from random import Random

import numpy as np
import pytest

import puzzlemill
from puzzlemill.solvers import kinds, pool
from puzzlemill.solvers.answers import NONE, NOT_KNOWN, Answer, Answers, Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.search import Part, Search
from puzzlemill.solvers.sliding import optimal_moves, provers
from puzzlemill.solvers.sliding.anytime.pace import Pace
from puzzlemill.solvers.sliding.gauge import Gauge, OutOfTime
from puzzlemill.solvers.sliding.goals import ANY
from puzzlemill.solvers.sliding.variants import additive, attempts, catalog, coarse, table
from puzzlemill.solvers.sliding.variants import variant as variants
from puzzlemill.solvers.sliding.variants.ida import VariantProver
from puzzlemill.worker import retry
from tests.sliding import reference
from tests.sliding.reference import after, ordered
from tests.sliding.rules_reference import (
    FIELDS,
    arrangements,
    cols_of,
    length_of,
    meets,
    moves,
    next_moves,
    puzzles_of,
    solve,
    tiles_in,
    truth,
)
from tests.support import CASES, needs_cases

metrics = pytest.mark.parametrize("metric", ["single", "multi"])
long = pytest.mark.skipif(not os.environ.get("PUZZLEMILL_LONG_TESTS"), reason="a long test")

# Each is a goal, and the tiles that its boards hold.
TINY = [
    ("1 2 3/4 5 0", "0 1 2 3 4 5"),
    ("3 0/1 5/4 2", "0 1 2 3 4 5"),
    ("1 2/3 0", "0 1 2 3"),
    ("7 7/9 0", "0 7 7 9"),
    ("1 2/? ?", "0 1 2 3"),
    ("? 1 2/3 ? 4", "0 1 2 3 4 9"),  # the free cells have one colour, so every board is solvable
    ("? ? 2/3 1 4", "0 1 2 3 4 9"),
    ("1 2 3/4 5 ?", "0 1 2 3 4 5"),
    ("1 2 3/4 ? 0", "0 1 2 3 4 4"),
    ("1 1 2/2 3 0", "0 1 1 2 2 3"),
    ("1 ?/? 2/? ?", "0 1 1 2 5 6"),  # a spare copy of a named tile
    ("? ? ?/? 0 ?", "0 1 2 3 3 3"),
    ("? ?/? ?", "0 1 1 1"),
    ("1 2 0 3/", "0 1 2 3"),
    ("1 ? ? ? 1/", "0 1 1 1 2"),
    ("?/1/?/?/2", "0 1 2 3 1"),
    ("2 1 0 1/", "0 1 1 2"),
]
SMALL = [
    ("1 1 1/2 2 2/3 3 0", "0 1 1 1 2 2 2 3 3"),
    ("1 2 3/? ? ?/? ? ?", "0 1 2 3 4 4 4 4 4"),
    ("? 1 ?/2 0 2/? 1 ?", "0 1 1 1 2 2 5 5 5"),
    ("1 2 3 4/4 0 5 5", "0 1 2 3 4 4 5 5"),
    ("1 2/3 4/5 6/7 0", "0 1 2 3 4 5 6 7"),
    ("1 1 1 1/? ? ? ?/? ? ? 2", "0 1 1 1 1 2 3 3 3 3 3 3"),
]


def case(goal, tiles, metric):
    goal, tiles, cols = tiles_in(goal), tiles_in(tiles), cols_of(goal)
    return goal, tiles, cols, truth(goal, tiles, cols, metric)


def check(boards, goal, cols, metric, known):
    answers = solve(boards, goal, cols, metric, FIELDS)
    for board, answer in zip(boards, answers, strict=True):
        depth, count = known.get(board, (NONE, 0))
        firsts = " ".join(next_moves(board, cols, metric, known)) if count else NOT_KNOWN
        assert answer.status == (Status.SOLVED if count else Status.UNSOLVABLE)
        assert (answer.answer, answer.lower_bound) == (depth, depth), board
        assert (answer.next_moves, answer.solution_count) == (firsts, count), board
    return [answer.solution for answer in answers]


def mapping_of(goal, board, cols, metric):
    goal = np.array([ANY if tile == "?" else tile for tile in goal], np.uint16).reshape(-1, cols)
    return variants.mapping_for(goal, np.array(board), metric == "multi")


@pytest.fixture
def search_on(monkeypatch):
    """Rule out the complete tables, and choose the search's bound."""

    def choose(bound):
        def tables_for(variant, budget):
            sort = coarse if variant.is_multi else additive
            return None if bound == "no tables" else sort.load(variant, bound == "full", budget)

        monkeypatch.setattr(variants, "MOST_ENTRIES", 0)
        monkeypatch.setattr(additive, "FULL_TILES", 5)
        monkeypatch.setattr(catalog, "tables_for", tables_for)

    yield choose
    additive.splits.cache_clear()


@metrics
@pytest.mark.parametrize(("goal", "tiles"), TINY)
def test_every_tiny_board_has_the_right_answer_moves_and_count(goal, tiles, metric):
    text, (goal, tiles, cols, known) = goal, case(goal, tiles, metric)
    check(boards := arrangements(tiles), goal, cols, metric, known)
    array = np.reshape(boards, (len(boards), -1, cols))
    assert puzzlemill.distances(array, text, metric=metric).tolist() == [
        known.get(board, [NONE])[0] for board in boards
    ]
    firsts = [next_moves(board, cols, metric, known) if board in known else [] for board in boards]
    assert puzzlemill.next_moves(array, text, metric=metric).tolist() == [
        [any(move[0] == letter for move in some) for letter in "UDLR"] for some in firsts
    ]


@metrics
@pytest.mark.parametrize(("goal", "tiles"), [*SMALL, *TINY[4:11]])
def test_the_table_and_every_search_give_one_and_the_same_solution(goal, tiles, metric, search_on):
    goal, tiles, cols, known = case(goal, tiles, metric)
    deepest = sorted(known, key=known.get)[-3:]
    boards = [*Random(1).choices(sorted(known), k=15), *deepest]
    from_table = check(boards, goal, cols, metric, known)
    for bound in "no tables", "starter", "full":
        search_on(bound)
        assert check(boards, goal, cols, metric, known) == from_table


@metrics
@pytest.mark.parametrize(("goal", "tiles"), SMALL[:4])
def test_no_bound_rules_out_an_optimal_solution_of_any_board(goal, tiles, metric):
    goal, tiles, cols, known = case(goal, tiles, metric)
    mapping = mapping_of(goal, tiles, cols, metric)
    sort = coarse if metric == "multi" else additive
    for tables in None, sort.load(mapping.variant, False, Budget()):
        for board in Random(2).sample([board for board in known if known[board][0]], 300):
            prover = VariantProver(mapping.variant, mapping.enter(np.array(board)), tables)
            assert prover.deepen(10**8) is not None
            assert prover.bound == known[board][0]


@pytest.mark.parametrize("is_full", [False, True])
@pytest.mark.parametrize(
    ("goal", "tiles"), [*SMALL[:5], ("1 2 3/4 5 6/7 8 0", "0 1 2 3 4 5 6 7 8")]
)
def test_a_probe_visits_the_nodes_that_the_search_would(goal, tiles, is_full):
    mapping = mapping_of(tiles_in(goal), tiles_in(tiles), cols_of(goal), "multi")
    variant, random = mapping.variant, np.random.default_rng(1)
    boards = random.permuted(np.tile(variant.first_goal(), (30, 1)), axis=1)
    tables = coarse.load(variant, is_full, Budget())
    for board in boards[variants.solvable(variant, boards) & ~variants.are_goals(variant, boards)]:
        searches = []
        for probed in 0, 5, 40:
            changed = tables._replace(heuristic=tables.heuristic._replace(probed_moves=probed))
            prover = VariantProver(variant, board, changed)
            searches.append((prover.deepen(10**8).tolist(), prover.nodes))
        assert searches[0] == searches[1] == searches[2]


def test_the_deepest_3x3_board_needs_the_published_24_multi_tile_moves():
    variant = mapping_of(ordered(3, 3), ordered(3, 3), 3, "multi").variant
    loaded = table.load(variant, Budget())
    assert (loaded.deepest, len(loaded.entries)) == (24, math.factorial(9) // 2)
    assert (loaded.entries != table.UNSEEN).all()


@metrics
@pytest.mark.parametrize(("rows", "cols"), [(2, 36), (10, 7)])
def test_a_large_board_with_one_named_tile_is_proven_from_a_table(rows, cols, metric):
    goal, solved = ((1, *[other] * (rows * cols - 2), 0) for other in ("?", 2))
    known = truth(solved, solved, cols, metric)
    boards = Random(3).sample(sorted(known), 30)
    answers = solve(boards, goal, cols, metric, FIELDS, Budget(0))
    for board, answer in zip(boards, answers, strict=True):
        depth, count = known[board]
        assert answer.answer == answer.lower_bound == depth
        assert answer.solution_count == (count if count < optimal_moves.MOST_SOLUTIONS else NONE)
    assert max(answer.answer for answer in answers) > table.WRAP or metric == "multi"


def test_a_count_too_high_for_the_database_is_null_and_says_so():
    goal, board = (*"?" * 1599, 0), (0, *[1] * 1599)  # the blank has 78 choose 39 ways
    [answer] = solve([board], goal, 40, "single", FIELDS)
    assert (answer.answer, answer.next_moves, answer.solution_count) == (78, "D R", NONE)
    assert answer.message == optimal_moves.TOO_MANY
    goal, board = (*"?" * 899, 0), (0, *[1] * 899)
    assert solve([board], goal, 30, "single", FIELDS)[0].solution_count == math.comb(58, 29)


@metrics
@pytest.mark.parametrize(("rows", "cols"), [(3, 3), (3, 4), (4, 4), (2, 7), (5, 5), (3, 7)])
def test_counts_near_the_goal_on_every_size_of_board(rows, cols, metric):
    """The ordinary searches prune equal paths, which must not lower a count."""
    goal = ordered(rows, cols)
    known = truth(goal, goal, cols, metric, 12 if metric == "single" else 6)
    several = [board for board, (_, count) in known.items() if count > 1]
    boards = [*Random(4).sample(several, min(len(several), 10)), *list(known)[-10:]]
    assert several
    check(boards, goal, cols, metric, known)
    marks = puzzlemill.next_moves(np.reshape(boards, (-1, rows, cols)), metric=metric)
    for board, row in zip(boards, marks.tolist(), strict=True):
        letters = {move[0] for move in next_moves(board, cols, metric, known)}
        assert row == [letter in letters for letter in "UDLR"]


def test_next_moves_of_random_15_puzzles_agree_with_their_neighbours_distances():
    random, goal = Random(5), ordered(4, 4)
    boards = [reference.scrambled(goal, 4, 44, random) for _ in range(30)]
    marks, depths = puzzlemill.next_moves(boards), puzzlemill.distances(boards)
    assert marks.sum() > len(boards)
    for board, row, depth in zip(boards, marks.tolist(), depths, strict=True):
        letters, others = zip(*moves(board, 4, "single"), strict=True)
        nearer = dict(zip(letters, puzzlemill.distances(others) == depth - 1, strict=True))
        assert row == [nearer.get(letter, False) for letter in "UDLR"]


@metrics
@pytest.mark.parametrize("bound", ["no tables", "starter"])
def test_tiny_parts_cover_each_tree_once_and_give_the_same_solution(
    metric, bound, search_on, monkeypatch
):
    goal, _, cols, known = case(*SMALL[3], metric)
    depth = {"single": 19, "multi": 13}[metric] + 4 * (bound == "starter")
    boards = [board for board in known if known[board][0] == depth][:4]
    expected = solve(boards, goal, cols, metric)
    search_on(bound)
    monkeypatch.setattr(provers, "NODES_A_SLICE", 7)
    monkeypatch.setattr(provers, "PROBE_NODES", 20)
    monkeypatch.setattr(provers, "PROBE_NODES_A_PIECE", 2)
    puzzles, random, turns = puzzles_of(boards, goal, cols, metric), Random(6), 0
    for row, answer in enumerate(expected):
        searcher = kinds.KINDS["sliding"].searcher(puzzles[row])
        search = Search(answer.answer - 4, math.inf, step=1, wants_first=True, insists=True)
        whole = [
            searcher.work(search, Part(bound), Budget(), math.inf).nodes
            for bound in range(search.bound, answer.answer)
        ]
        while parts := searcher.parts(search):
            outcome = searcher.work(search, random.choice(parts), Budget(), 0)
            search, turns = search.fold(searcher.split(search, outcome, 3, Budget())), turns + 1
        assert (search.solution, list(search.iterations)) == (answer.solution, whole)
    assert turns > 40


def test_cores_share_a_search_that_was_handed_back(search_on):
    goal, _, cols, known = case(*SMALL[4], "multi")
    board = max(known, key=known.get)
    [expected] = solve([board], goal, cols, "multi")
    search_on("no tables")
    puzzles = puzzles_of([board], goal, cols, "multi")
    answer = kinds.solve(puzzles, Budget(math.inf, turn=0, hands_back=True))[0]
    assert answer.status == Status.PENDING
    with pool.Pool(2, math.inf, 0.1) as threads:
        searcher = kinds.KINDS["sliding"].searcher(puzzles[0])
        search = pool.result(threads.search(searcher, Search.from_json(answer.search)))
    assert (search.answer, search.solution) == (expected.answer, expected.solution)


@metrics
@pytest.mark.parametrize(("goal", "tiles"), [*SMALL, *TINY[:12]])
def test_unproven_solutions_replay_and_their_bounds_are_true(goal, tiles, metric):
    goal, tiles, cols, known = case(goal, tiles, metric)
    mapping = mapping_of(goal, tiles, cols, metric)
    unsolved = [board for board in known if known[board][0]]
    for board in Random(7).choices(unsolved, k=12):
        problem = mapping.variant, mapping.enter(np.array(board))
        assert VariantProver(*problem).estimate <= known[board][0]
        first = attempts.first_solution(*problem, Budget())
        later = [attempts.shorten(*problem, first, 0.002, way, Budget())[0] for way in (0, 1)]
        for steps in first, *later:
            solution = steps.translate(str.maketrans("ULRD", mapping.letters.decode()))
            assert meets(after(board, cols, solution), goal)
            assert known[board][0] <= length_of(solution, metric) <= length_of(first, metric)


def large_goals(rows, cols):
    cells = rows * cols
    yield ordered(rows, cols), ordered(rows, cols)
    yield (*range(1, cols + 1), *"?" * (cells - cols)), ordered(rows, cols)
    yield (alike := (*(1 + cell // cols for cell in range(cells - 1)), 0)), alike
    yield (alike := (1, 1, *range(2, cells - 1), 0)), alike


@metrics
@pytest.mark.parametrize(("rows", "cols"), [(6, 7), (2, 30), (20, 20)])
def test_large_boards_get_a_solution_that_time_shortens(rows, cols, metric):
    for goal, tiles in large_goals(rows, cols):
        board = reference.solvable_board(tiles, cols, Random(8))
        [first] = solve([board], goal, cols, metric, budget=Budget(0))
        [later] = solve([board], goal, cols, metric, FIELDS, Budget(0.25))
        assert first.lower_bound <= later.lower_bound < later.answer <= first.answer
        assert (later.next_moves, later.solution_count) == (NOT_KNOWN, NONE)


@pytest.mark.parametrize("side", [5, 15])
def test_a_multi_tile_solution_beats_merging_the_single_moves(side, monkeypatch):
    monkeypatch.setattr(Pace, "width", lambda *_: 40)  # and so whatever the machine's speed
    goal = ordered(side, side)
    board = reference.solvable_board(goal, side, Random(9))
    lengths = {}
    for metric in "single", "multi":
        mapping = mapping_of(goal, board, side, metric)
        problem = mapping.variant, mapping.enter(np.array(board))
        first = attempts.first_solution(*problem, Budget())
        lengths[metric] = length_of(
            attempts.shorten(*problem, first, 60, False, Budget())[0], "multi"
        )
    assert lengths["multi"] < 0.9 * lengths["single"]


def test_boards_of_many_goals_and_metrics_in_one_call_keep_their_own():
    random, cases = Random(10), []
    for goal, tiles in TINY * 6:
        board, metric = tiles_in(tiles), random.choice(["single", "multi"])
        cases.append(
            ([tuple(random.sample(board, len(board)))], tiles_in(goal), cols_of(goal), metric)
        )
    for _ in range(40):
        board, goal = (reference.shuffled(2, 3, random) for _ in range(2))
        cases.append(([board], goal, 3, random.choice(["single", "multi"])))
    puzzles = Puzzles.concat([puzzles_of(*one) for one in cases])
    together = kinds.add_fields(puzzles, kinds.solve(puzzles, Budget()), FIELDS, Budget())
    for row, one in enumerate(cases):
        [alone] = solve(*one, FIELDS)
        assert together[row]._replace(seconds=0, nodes=0) == alone._replace(seconds=0, nodes=0)


def test_a_count_that_runs_out_of_time_is_null_and_spares_the_other_boards(monkeypatch):
    monkeypatch.setattr(optimal_moves, "LEAST_SECONDS", 1e-3)
    goal, board = (*"?" * 899, 0), (0, *[1] * 899)
    near = (*[1] * 898, 0, 1)
    late, quick = solve([board, near], goal, 30, "single", FIELDS, Budget(0))
    assert (late.answer, late.next_moves, late.solution_count) == (58, "D R", NONE)
    assert late.message == optimal_moves.COUNTED_TOO_LATE
    assert (quick.next_moves, quick.solution_count, quick.message) == ("R", 1, "")


def test_a_retry_that_finds_the_proof_still_says_why_it_has_no_count():
    old = Answers.of([Answer(Status.SOLVED, 60, 50, message="build the tables")])
    new = Answers.of([Answer(Status.SOLVED, 58, 58, message=optimal_moves.TOO_MANY)])
    assert retry.best_of(old, new, np.ones(1, np.bool_))[0].message == optimal_moves.TOO_MANY


def test_next_moves_are_found_a_few_boards_at_a_time(monkeypatch):
    boards = list(reference.breadth_first(ordered(2, 3), 3))[:40]
    boards = np.reshape(boards, (-1, 2, 3))
    together = puzzlemill.next_moves(boards, metric="multi")
    monkeypatch.setattr(optimal_moves, "TILES_AT_ONCE", 42)
    monkeypatch.setattr(optimal_moves, "MOST_TILES", 42)
    assert together.any()
    assert (puzzlemill.next_moves(boards, metric="multi") == together).all()


def test_setting_up_the_searches_of_a_count_takes_from_its_time():
    goal = np.roll(np.arange(25, dtype=np.uint16), -1).reshape(5, 5)
    mapping = variants.mapping_for(goal, goal, is_multi=True)
    boards = mapping.enter(np.tile(goal.ravel()[::-1], (100, 1)))
    with pytest.raises(OutOfTime):
        Gauge(mapping.variant, Budget(), 1e-3).depths(boards, np.zeros(100, np.int64))


def test_a_search_along_a_long_line_pauses_between_the_moves_of_one_board():
    goal = np.array([1, *[ANY] * 1999], np.uint16).reshape(1000, 2)
    board = np.roll(np.arange(2000, dtype=np.uint16), 1000)
    mapping = variants.mapping_for(goal, board, is_multi=True)
    prover = VariantProver(mapping.variant, mapping.enter(board))
    prover.open(Part(prover.estimate))
    positions = []
    for _ in range(5):
        assert not prover.advance(2)
        positions.append(prover.position()[0])
    assert positions == sorted(set(positions))


def test_a_long_turn_of_counting_hands_the_other_boards_back(monkeypatch):
    monkeypatch.setattr(optimal_moves, "LONGEST_TURN", 0)
    monkeypatch.setattr(optimal_moves, "TILES_TOGETHER", 6)
    goal = ordered(2, 3)
    boards = list(reference.breadth_first(goal, 3))[5:10]
    answers = solve(boards, goal, 3, "multi", FIELDS, Budget(hands_back=True))
    assert [answer.status for answer in answers] == [Status.SOLVED] + [Status.PENDING] * 4


@pytest.mark.parametrize(
    ("boards", "options", "cause"),
    [
        ([[1, 1, 2, 0], [1, 2, 2, 0]], {"goal": "1 1/2 0"}, "index 1 .* 2 of tile 1"),
        ([[1, 0, 2, 0]], {"goal": [[1, "?"], ["?", "?"]]}, "index 0 .* blank is repeated"),
        ([[1, 1, 2, 0]], {"metric": "multi"}, "index 0 holds 1 twice"),
        ([[1, 2, 3, 0]], {"metric": "swipe"}, "the metric is single"),
    ],
)
def test_arrays_that_do_not_fit_their_rules_are_refused(boards, options, cause):
    for function in puzzlemill.distances, puzzlemill.next_moves:
        with pytest.raises(ValueError, match=cause):
            function(boards, **options)


def published_multi_tile_boards():
    lines = (CASES / "truth" / "multi_tile_4x4.tsv").read_text().splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


@needs_cases
def test_the_easiest_published_multi_tile_boards(monkeypatch):
    monkeypatch.setattr(catalog, "FULL_SECONDS", math.inf)
    rows = sorted(published_multi_tile_boards(), key=lambda row: float(row[2]))[:12]
    answers = solve([tiles_in(row[0]) for row in rows], ordered(4, 4), 4, "multi", (), Budget(60))
    assert [(a.answer, a.lower_bound) for a in answers] == [(int(row[1]),) * 2 for row in rows]


@long
@needs_cases
def test_all_published_multi_tile_boards():
    boards, lengths, _ = zip(*published_multi_tile_boards(), strict=True)
    found = puzzlemill.distances(list(map(tiles_in, boards)), metric="multi")
    assert found.tolist() == list(map(int, lengths))
