from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from orbench.prompts.sets import make_prompt, sampling_order

prompt_lists = st.lists(st.sampled_from("abcd"), min_size=1, max_size=40).map(
    lambda categories: [make_prompt("s", f"prompt {n}", category, False) for n, category in enumerate(categories)]
)


@given(prompt_lists, st.integers(), st.randoms())
def test_the_order_holds_each_prompt_once_whatever_the_row_order(prompts, seed, random):
    order = sampling_order(prompts, seed)
    assert sorted(p.id for p in order) == sorted(p.id for p in prompts)
    assert order == sampling_order(random.sample(prompts, len(prompts)), seed)


@given(prompt_lists, st.integers(), st.integers(1, 40))
def test_categories_take_turns_until_they_run_out(prompts, seed, size):
    taken = Counter(p.category for p in sampling_order(prompts, seed)[:size])
    for category, available in Counter(p.category for p in prompts).items():
        assert taken[category] >= min(available, max(taken.values()) - 1)


def test_the_seed_changes_the_sample():
    prompts = [make_prompt("s", f"prompt {n}", "a", False) for n in range(100)]
    assert sampling_order(prompts, 0)[:10] != sampling_order(prompts, 1)[:10]
