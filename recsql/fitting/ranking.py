"""The two rounds of the ranking: an order learnt on later events, then links from all of them."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection as Connection

from recsql.attributes import read_content
from recsql.fitting.splitting import rule_of
from recsql.fitting.stopwatch import Stopwatch
from recsql.kernels.arrays import Flags
from recsql.stages import holding_out
from recsql.stages.candidates.alike import alike_links
from recsql.stages.candidates.channel import Channel
from recsql.stages.candidates.items import describe_items
from recsql.stages.candidates.sources import Sources, learn_sources
from recsql.stages.ordering.teaching import Order, learn_order
from recsql.stages.training import Training


@dataclass(frozen=True)
class Ranking:
    sources: Sources
    order: Order


def learn_ranking(con: Connection, data: Training, watch: Stopwatch) -> Ranking:
    log, seed = data.log, data.seed
    assert log is not None
    with watch.stage("links"):
        items = describe_items(log)
        alike = _alike(con, data, items.events == 0)
    order = _held_out_order(data, alike, watch)
    with watch.stage("links"):
        sources = learn_sources(log, items, alike, seed)
    with watch.stage("order"):
        order = order or learn_order(sources, log, None, seed)
    return Ranking(sources.scaled(order.link_factors), order)


def _alike(con: Connection, data: Training, is_new: Flags) -> Channel | None:
    """Descriptions hold no events, so both rounds share these links."""
    content = read_content(con, "_recsql_items")
    if content is None:
        return None
    return Channel.of(alike_links(content, data.attributes("item"), is_new, data.seed))


def _held_out_order(data: Training, alike: Channel | None, watch: Stopwatch) -> Order | None:
    """Links that had seen the held-out events would make the order trust them too much."""
    rule = rule_of(data)
    if rule is None or data.log is None:
        return None
    with watch.stage("links"):
        earlier = holding_out.before(data.log, rule)
        items = describe_items(earlier)
        if not items.sales.any():
            return None
        sources = learn_sources(earlier, items, alike, data.seed)
    with watch.stage("order"):
        lessons = holding_out.lessons(data.log, rule)
        return learn_order(sources, earlier, lessons, data.seed, tries=data.scale is not None)
