"""The network, its beam and its trainer."""

from random import Random

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from puzzlemill.solvers.sliding.anytime import network, trainer, weights
from puzzlemill.solvers.sliding.anytime.beam import Beam
from puzzlemill.solvers.sliding.anytime.geometry import geometry_for
from tests.sliding.reference import after, breadth_first, scrambled, solvable_board

NEVER = np.zeros(1, np.uint8)
FRAMES = st.tuples(st.integers(2, 12), st.integers(2, 9)).flatmap(
    lambda shape: st.tuples(*map(st.just, shape), st.integers(0, shape[0] * shape[1] - 1))
)


def plain_estimate(net, homes, geometry):
    """The formula at the top of network.py, from nothing."""
    rows, cols = geometry.rows, geometry.cols
    sums = net.biases.astype(float).reshape(rows + 2, cols + 2, 2, -1)
    for cell, tile in enumerate(homes):
        for grid, (row, col) in enumerate([divmod(tile, cols), divmod(cell, cols)]):
            stamp = net.stamps[grid, net.offset[tile, cell]]
            sums[row : row + 3, col : col + 3, grid] += stamp.reshape(3, 3, -1)
    row, col = divmod(homes.index(geometry.blank), cols)
    outputs = net.outputs[rows - 1 - row :, cols - 1 - col :][:rows, :cols]
    windows = np.maximum(sums[1:-1, 1:-1], 0).reshape(outputs.shape)
    return (windows * outputs).sum() + net.strain[homes, range(len(homes))].sum(dtype=float)


def goal_of(rows, cols, blank):
    return (*range(1, blank + 1), 0, *range(blank + 1, rows * cols))


def homes_of(board, goal):
    return [goal.index(tile) for tile in board]


def in_floats(geometry, values):
    return network.in_floats(geometry, weights.terms_for(geometry), values)


def spelled(moves):
    return "".join("ULRD"[move] for move in moves)


@given(FRAMES, st.integers(0, 1 << 32).map(Random))
def test_scores_kept_up_move_by_move_agree_with_the_plain_formula(frame, random):
    geometry, net, goal = geometry_for(*frame), network.fitted(*frame), goal_of(*frame)
    homes = np.array(homes_of(solvable_board(goal, frame[1], random), goal))
    beam = Beam(geometry, net, homes, 3, 9999)
    beam.advance(3, 8, NEVER)
    leader, moves = beam.leader()
    path, scores = trainer.follow(geometry, net, network.in_blocks(homes), moves)
    boards = path[:, : len(goal)].tolist()
    assert boards[-1] == leader.tolist()
    assert scores.tolist() == [plain_estimate(net, board, geometry) for board in boards]


@pytest.mark.parametrize("turn", [np.transpose, np.flipud, np.fliplr])
def test_a_turned_board_has_the_same_estimate(turn):
    random, values = np.random.default_rng(1), weights.load("medium")
    board, goal = random.permutation(35).reshape(7, 5), random.permutation(35).reshape(7, 5)

    def estimate(board, goal):
        geometry = geometry_for(*goal.shape, int(goal.argmin()))
        homes = homes_of(board.ravel().tolist(), goal.ravel().tolist())
        return plain_estimate(in_floats(geometry, values), homes, geometry)

    assert estimate(turn(board), turn(goal)) == pytest.approx(estimate(board, goal), abs=1e-2)


@pytest.mark.parametrize("frame", [(5, 2, 3), (5, 5, 0), (9, 8, 30)])
def test_a_beam_that_holds_every_board_finds_a_shortest_solution_and_no_shorter(frame):
    geometry, net, goal = geometry_for(*frame), network.fitted(*frame), goal_of(*frame)
    lengths = breadth_first(goal, frame[1], 7)
    for board in Random(2).sample(sorted(set(lengths) - {goal}), 20):
        for deepest in lengths[board] + 4, lengths[board], lengths[board] - 1:
            beam = Beam(geometry, net, np.array(homes_of(board, goal)), 3000, deepest)
            assert not beam.advance(3000, 99, NEVER)
            assert (beam.distance == 0) == (deepest >= lengths[board])
            if not beam.distance:
                assert beam.depth == lengths[board]
                assert after(board, frame[1], spelled(beam.leader()[1])) == goal


def test_a_raised_flag_stops_a_beam():
    goal = goal_of(6, 6, 0)
    homes = np.array(homes_of(scrambled(goal, 6, 50, Random(3)), goal))
    beam = Beam(geometry_for(6, 6, 0), network.fitted(6, 6, 0), homes, 100, 999)
    assert not beam.advance(100, 5, np.ones(1, np.uint8))
    assert beam.depth == 0


def test_the_gradient_agrees_with_finite_differences():
    random, values = np.random.default_rng(4), weights.load("medium")
    pool = trainer.ReplayBuffer(geometry_for(5, 4, 6))
    homes = random.permutation(20).tolist()

    def estimate(values):
        return plain_estimate(in_floats(pool.geometry, values), homes, pool.geometry)

    pool.add(network.in_blocks(np.array(homes))[None], [estimate(values) - 1])
    gradient = trainer.gradient(pool, np.array([0]), values)
    for name, indices in list(weights.INDICES.items())[1:]:
        nudge = np.zeros_like(values)
        steepest = max(indices[indices > 0], key=lambda index: abs(gradient[index]))
        nudge[steepest] = 1e-3
        slope = (estimate(values + nudge) - estimate(values - nudge)) / 2e-3
        assert slope != 0
        assert gradient[steepest] == pytest.approx(slope, rel=0.1), name


def test_the_trainers_seed_decides_its_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "ROUND_BOARDS", 100)
    monkeypatch.setattr(trainer, "BATCHES_A_ROUND", 1)

    def trained(seed):
        options = ["--seed", str(seed), "--rounds", "2", "--output", str(tmp_path / "out.npy")]
        assert CliRunner().invoke(trainer.main, ["thin", *options]).exit_code == 0
        return np.load(tmp_path / "out.npy").tolist()

    assert trained(1) == trained(1) != trained(2)
