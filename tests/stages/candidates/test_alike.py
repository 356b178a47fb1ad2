import numpy as np
import pytest
from scipy.sparse import csr_array

from recsql.attributes import offers, read_attributes, read_content
from recsql.runtime.threads import kernel_threads
from recsql.stages.candidates import alike
from tests.attributes.catalogues import database


def links_of(columns, new=(), balance=True):
    con = database(columns)
    content = read_content(con, "numbered")
    is_new = np.isin(np.arange(content.n_items), new)
    likeness = alike.most_alike(content, read_attributes(con, "item", "numbered"), is_new, 0)
    return alike.alike_links(likeness, is_new) if balance else likeness


def table(links):
    return csr_array((links.values, links.columns, links.indptr), (links.n_rows,) * 2).toarray()


def random_titles(n, words=300):
    random = np.random.default_rng(0)
    return [" ".join(f"w{w}" for w in random.zipf(1.3, 6) % words) + f" u{row}" for row in range(n)]


@pytest.mark.parametrize(
    "titles",
    [
        ["Red wool scarf", "SCARF, blue", "Steel pan", "Pan (large)"],
        ["Café crème", "CAFE noir", "Thé vert", "<b>the</b> noir_"],
        ["Чайник стальной", "чайник", "Шарф", "шарф синий"],
        ["红色羊毛围巾", "蓝围巾", "不锈钢炒锅", "大炒锅"],
        ["ウールマフラー", "青いﾏﾌﾗｰ", "フライパン26cm", "鉄のフライパン"],
        ["빨간 목도리를", "목도리", "프라이팬", "큰프라이팬"],
        ["ผ้าพันคอสีแดง", "ผ้าพันคอ", "กระทะเหล็ก", "กระทะ"],
    ],
)
def test_titles_in_any_script_find_their_partners(titles):
    assert table(links_of({"title": titles})).argmax(axis=1).tolist() == [1, 0, 3, 2]


def test_an_item_without_text_is_like_nothing():
    weights = table(links_of({"title": ["red hat", "hat", "", None, " ", "...", "!!", "pan"]}))
    assert np.argwhere(weights).tolist() == [[0, 1], [1, 0]]


def test_codes_and_addresses_describe_nothing():
    columns = {"sku": ["ab-1", "ab-2"], "image": ["http://a.com/1", "http://a.com/2"]}
    assert read_content(database(columns), "numbered") is None


def test_a_rare_tag_counts_for_more_than_a_common_one():
    tags = [["sale", "silk"], ["silk", "new"], ["sale", "new"], *[["sale"], ["new"]] * 5]
    weights = table(links_of({"tags": tags}, balance=False))
    assert weights[0, 1] > weights[0, 2] > 0


def test_the_coupled_similarity_parts_items_that_share_equally_much():
    """Silk and satin go with the same uses, and steel with others."""
    rows = [("red", cloth, None) for cloth in ("silk", "satin", "steel")]
    rows += [(None, "silk", "dress"), (None, "satin", "dress"), (None, "steel", "pan")] * 5
    columns = dict(zip(("colour", "stuff", "use"), zip(*rows, strict=True), strict=True))
    weights = table(links_of(columns, balance=False))
    assert weights[0, 1] > 1.05 * weights[0, 2]


def test_links_are_the_best_by_the_cosine_for_known_and_new_items_apart(monkeypatch):
    monkeypatch.setattr(offers, "MOST_HOLDERS", 400)
    columns, new = {"title": random_titles(400)}, np.arange(0, 400, 3)
    terms = read_content(database(columns), "numbered").terms
    cosines = (terms @ terms.T).toarray() * (1 - np.eye(400))
    found = table(links_of(columns, new, balance=False))
    for part, k in ((new, alike.NEW_LINKS), (np.setdiff1d(range(400), new), alike.KNOWN_LINKS)):
        best = np.sort(cosines[:, part])
        best[:, :-k] = 0
        assert np.sort(found[:, part]) == pytest.approx(best, abs=1e-5)


def test_the_search_among_many_vectors_finds_the_nearest(monkeypatch):
    monkeypatch.setattr(offers, "COMPARED", 500)
    random = np.random.default_rng(0)
    vectors = 3 + random.normal(size=(20, 24))[random.integers(20, size=2000)]
    columns = {"embedding": vectors + 0.5 * random.normal(size=vectors.shape)}
    vectors = read_content(database(columns), "numbered").vectors
    nearest = np.argsort(-vectors @ vectors.T)[:, 1:11]
    assert np.take_along_axis(table(links_of(columns)) > 0, nearest, axis=1).mean() > 0.95


@pytest.mark.parametrize("column", ["tags", "embedding"])
def test_ties_favour_no_items(column):
    kinds = [["a"], ["b"]] if column == "tags" else [[1.0, 0.0], [0.0, 1.0]]
    links = links_of({column: kinds * 1200})
    assert np.all(np.diff(links.indptr) == alike.KNOWN_LINKS)
    assert np.all(links.rows() % 2 == links.columns % 2)
    assert links.columns.mean() == pytest.approx(1200, rel=0.1)
    if column == "tags":
        assert len(np.unique(links.columns)) > 0.95 * 2400


def test_threads_change_nothing(monkeypatch):
    monkeypatch.setattr(alike, "ROWS_PER_TASK", 100)
    columns = {"title": random_titles(1500), "vec": np.random.default_rng(0).random((1500, 8))}
    found = []
    for threads in (1, 3):
        with kernel_threads(threads):
            found.append(links_of(columns, range(0, 1500, 7)))
    assert all(map(np.array_equal, *found, strict=True))


def test_a_link_from_another_audience_counts_for_less():
    titles = ["java code", "java tests", "java beans", "java roast", "java code tests"]
    links = links_of({"title": titles}, [4])
    tastes = np.array([[1, 0], [1, 0], [1, 0], [0, 1], [0, 0]], np.float32)
    better = alike.with_tastes(links, np.arange(5) == 4, tastes)
    assert table(links)[2, 4] == pytest.approx(table(links)[3, 4])
    assert table(better)[2, 4] > 2 * table(better)[3, 4]
    assert np.array_equal(table(better)[:, :4], table(links)[:, :4])
