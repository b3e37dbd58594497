"""The number guesser, and the digit memory."""

from igroteka.hdl.machines import DigitMemory, NumberGuesser


def test_it_names_all_99_numbers_and_calls_out_the_other_answers(play):
    bench, cards = play(NumberGuesser()), []
    for _ in range(7):
        cards.append({number for row in bench["numbers"] for number in row} - {0})
        bench.type("n")
    numbers = {"".join("ny"[number in card] for card in cards): number for number in range(1, 100)}
    assert len(numbers) == 99
    for answers in (f"{bits:07b}".translate(str.maketrans("01", "ny")) for bits in range(128)):
        bench.type(f"r{answers}y")
        assert (bench["verdict"], bench["guess"]) == (
            ("named", numbers[answers]) if answers in numbers else ("impossible", 0)
        )


def row(bench):
    return "".join(cell for cell in bench["digits"][0] if cell != "blank")


def test_a_wrong_digit_is_caught_at_every_place(long_play):
    bench = long_play(DigitMemory())
    for place in range(20):
        bench.type(" ")
        while len(digits := row(bench)) <= place:
            bench.type(digits)
            assert row(bench)[:-1] == digits
        bench.type(digits[:place] + str((int(digits[place]) + 1 + place % 9) % 10))
        assert (bench["phase"], bench["cursor"][0].index(1), bench["best"]) == ("wrong", place, place)
    bench.type(" ")
    for _ in range(20):
        bench.type(row(bench))
    assert (bench["phase"], bench["best"]) == ("complete", 20)


def test_the_row_hides_and_the_best_outlives_a_new_game(play):
    bench = play(DigitMemory(pace=50))
    bench.type(" ")
    bench.type(row(bench))
    digits = row(bench)
    assert bench.until(lambda: bench["phase"] == "typing") == 4 * 50
    assert bench["digits"][0][:3] == ["hidden", "hidden", "blank"]
    bench.type(digits[0])
    assert bench["digits"][0][:2] == [digits[0], "hidden"]
    bench.type(digits[1])
    bench.type("9" if row(bench)[0] != "9" else "0")
    assert bench["phase"] == "wrong"
    bench.type("r")
    assert (bench["best"], bench["length"], bench["phase"]) == (2, 0, "idle")
