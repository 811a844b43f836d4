from envs.view_changes import changes


def test_only_the_parts_that_differ_are_told():
    before = [("card", "K"), ("bets", "pass"), ("pot", "2"), ("trump", "♥")]
    after = [("card", "K"), ("bets", "pass, bet"), ("pot", "23")]
    assert changes(before, after) == ["bets: …, bet", "pot: 23", "trump: -"]
    assert changes(before, before) == []
