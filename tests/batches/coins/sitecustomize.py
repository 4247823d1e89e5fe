"""A fourth kind of puzzle. Python runs this file at start-up when its folder is on PYTHONPATH.

Coins lie in a row. A move flips `reach` neighbours, and is written as the place of the first. The
answer is the fewest moves that leave all heads.
"""

from puzzlemill.solvers.kinds import Kind, Parsed, Replay, Wording, register
from puzzlemill.solvers.literals import Fault
from puzzlemill.solvers.rules import Rule

REACH = Rule("reach", int, 1, "How many coins one move flips.", describe="{} at once".format)


def flipped(coins, place, reach):
    some = coins[place : place + reach].translate(str.maketrans("HT", "TH"))
    return coins[:place] + some + coins[place + reach :]


def answer_of(puzzle):
    from puzzlemill.solvers.answers import Answer, Status

    coins, reach, moves = puzzle.text.rstrip("/"), REACH.of(puzzle.rules), []
    while 0 <= (place := coins.find("T")) <= len(coins) - reach:
        coins = flipped(coins, place, reach)
        moves.append(str(place + 1))
    if "T" in coins:
        return Answer(Status.UNSOLVABLE)
    return Answer(Status.SOLVED, len(moves), len(moves), " ".join(moves), nodes=len(moves) + 1)


class Coins(Kind):
    name, noun, field_names, rules = "coins", "a row of coins", ("coins",), (REACH,)
    notations = ("blank", "letters")
    default_wordings = (Wording("{answer} flips", "never"),)

    def recognises(self, value, characters):
        return bool(characters) and not characters.strip(b"ht")

    def parse(self, value, context):
        if not (coins := str(value).rstrip("/")) or coins.strip("HT"):
            raise Fault("a coin is H or T")
        return Parsed(coins + "/", 1, len(coins))

    def cost(self, puzzles):
        return puzzles.cols * 1e-6

    def solve(self, puzzles, budget):
        from puzzlemill.solvers.answers import Answers

        return Answers.of([answer_of(puzzles[row]) for row in range(len(puzzles))])

    def replay(self, puzzle, solution):
        coins, reach, moves = puzzle.text.rstrip("/"), REACH.of(puzzle.rules), solution.split()
        for made, move in enumerate(moves):
            if not move.isdecimal() or not 1 <= int(move) <= len(coins) - reach + 1:
                return Replay(made, False, "there are not so many coins there")
            coins = flipped(coins, int(move) - 1, reach)
        return Replay(len(moves), "T" not in coins)

    def in_notation(self, text, solution, notation):
        return "".join(chr(ord("a") + int(move) - 1) for move in solution.split())


register(Coins())
