"""`--extract`: the moves, or the answer, within a model's free text."""

import time

import pytest

from puzzlemill.formats.claims import words
from tests.check.running import AT_GOAL, FIVE, UNSOLVABLE, check, write, write_records

DRAWN = "4 1 2\n5 0 3"
RIGHT = [
    "LURRD",
    "5 LURRD",
    "Move the blank left, then up, then right twice, and finally down.",
    "First go left. Next go up. After that move right two times, then down. No moves left!",
    "I think LURRD does it, as 3 ends up in the top right corner.",
    "We can use L, U, R, R, D, Done!",
    "Moves: L U R R D\n\nThis puts tile 5 in the right place.",
    "The solution is left, up, right, right, down. Then 3 has gone up.",
    "1. Left\n2. Up\n3. Right\n4. Right\n5. Down",
    "Plan:\n* **Left**\n* **Up**\n* **Right** (tile 1 slides left)\n* Right\n* Down\n\nAll right.",
    f"Step 1: Move the blank left, so 5 goes right.\n{DRAWN}\n\nStep 2: Move up\n{DRAWN}\n\n"
    "Step 3: right\nStep 4: right\nStep 5: down\n\nIt is solved in 5 moves.",
    "1. Slide tile 5 right\n2. Slide tile 4 down\n3. Move 1 left\n4. Tile 2 left\n5. Tile 3 up",
    "1. L 2. U 3. R 4. R 5. D",
    "Do this: 1) left, 2) up, 3) right twice, 4) down.",
    "Step 1: move left. Step 2: move up. Step 3: right. Step 4: right. Step 5: down.",
    "- Move the blank left, up, right, right and down.",
    "Possible moves: up, left, right.\n\nI choose left, up, right, right, down.",
    "Slide tile 5, then tile 4, tile 1, tile 2 and tile 3.",
    f"Start:\n```\n{DRAWN}\n```\nPlay:\n```text\nL\nU\nR\nR\nD\n```\nEnd:\n```\n1 2 3\n4 5 0\n```",
    'Here it is:\n```json\n{"moves": ["left", "up", "right", "right", "down"], "count": 5}\n```',
    "```python\n[5, 4, 1, 2, 3]\n```",
    "<think>Answer: RRUL? No. Final answer: UU</think>\nLeft, up, right, right, down.",
    "Maybe U, R. <answer>L U R R D</answer> Or up?",
    r"Trying right fails. So $\boxed{\text{LURRD}}$",
    r"\[ \boxed{\leftarrow \uparrow \rightarrow \rightarrow \downarrow} \]",
    "It takes $\\boxed{5}$ moves: left, up, right, right, down",
    "Try 1: up, right. That fails, so is it unsolvable? No.\n\n**Final Answer:** `LUR2D`",
    "Going up, then right, is a dead end.\n\nSo the blank goes left, up, right, right and down.",
    "The optimal solution is 5 moves: L → U → R → R → D.",
]


def rows_for(board, texts, column="solution"):
    write_records("a.jsonl", [{"board": board, "reply": text} for text in texts])
    return check(f"a.jsonl --{column}-column reply --extract").rows


def test_the_moves_are_found():
    rows = rows_for(FIVE, RIGHT)
    assert [(r["extra"]["reply"], r["message"]) for r in rows if r["verdict"] != "right"] == []


@pytest.mark.parametrize(
    ("board", "text", "verdict", "message"),
    [
        (FIVE, "It could be LURRD. Final answer: LUU", "illegal", "'LUU' from the final answer"),
        (FIVE, "LURRD looks good. <answer>LU</answer>", "incomplete", "took 'LU' from <answer>"),
        (FIVE, "I do not know.", "incomplete", "found no moves"),
        (FIVE, "The answer is 5.\nIt was hard.", "incomplete", "found no moves"),
        (FIVE, "Its parity is odd, so it is unsolvable.", "wrong", "took 'unsolvable'"),
        (UNSOLVABLE, "Left or up? Neither. This cannot be solved.", "right", "'unsolvable'"),
        (UNSOLVABLE, "I do not know.", "incomplete", "found no moves"),
        (AT_GOAL, "It is already solved.", "right", "found no moves"),
    ],
)
def test_what_was_taken_is_said_and_graded(board, text, verdict, message):
    [row] = rows_for(board, [text])
    assert row["verdict"] == verdict
    assert message in row["message"]


def test_a_number_is_found():
    texts = [
        5,
        "5",
        r"Not 7: $\boxed{5}$",
        "3 is off. It takes 5 moves on 2 rows.",
        "Answer: 5, not 7",
    ]
    rows = rows_for(FIVE, [*texts, "It is 7.", "No idea."], "answer")
    assert [row["verdict"] for row in rows] == ["right"] * 5 + ["wrong", "incomplete"]


def test_a_file_that_answers_one_puzzle_is_one_text():
    write("reply.txt", "Let me see.\n\n1. left\n2. up\n3. right\n4. right\n5. down\n")
    ran = check(f"'{FIVE}' --answers reply.txt --extract")
    assert (ran.verdicts, ran.status) == (["right"], 0)


@pytest.mark.parametrize(
    "piece",
    ["U ", "1", " ", "(", "\\boxed{", "<answer>", "```", "moves: ", "1. up\n", "→ a", "5 R "],
)
def test_a_model_that_repeats_itself_is_read_in_time(piece):
    text, start = f"So {piece * 20_000}Ux", time.process_time()
    words.extracted_solution(text), words.extracted_answer(text), words.claim_in(text[3:], "", "")
    assert time.process_time() - start < 3
