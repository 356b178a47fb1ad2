"""The two rounds of the ranking: an order learnt on later events, then links from all of them."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection as Connection

from recsql.attributes import read_content
from recsql.fitting.splitting import rule_of
from recsql.fitting.stopwatch import Stopwatch
from recsql.kernels.arrays import Flags, Shard
from recsql.stages import holding_out
from recsql.stages.candidates.alike import KNOWN_LINKS, alike_links, most_alike, with_tastes
from recsql.stages.candidates.channel import MOST_LINKS, Channel, links_per_item
from recsql.stages.candidates.items import describe_items
from recsql.stages.candidates.similar import Similar, find_similar, tastes
from recsql.stages.candidates.sources import Sources, learn_sources
from recsql.stages.ordering.teaching import Order, learn_order
from recsql.stages.training import Training


@dataclass(frozen=True)
class Ranking:
    sources: Sources
    order: Order
    similar: Similar


def learn_ranking(con: Connection, data: Training, watch: Stopwatch) -> Ranking:
    log, seed = data.log, data.seed
    assert log is not None
    with watch.stage("links"):
        items = describe_items(log)
        is_new = items.events == 0
        likeness = _likeness(con, data, is_new)
        alike = None if likeness is None else Channel.of(alike_links(likeness, is_new))
    order = _held_out_order(data, alike, watch)
    with watch.stage("links"):
        sources = learn_sources(log, items, alike, seed)
        if alike is not None and is_new[alike.linked].any():
            links = with_tastes(
                Shard(0, *alike[:3]), is_new, tastes(sources.pairs, log.n_items, seed)
            )
            sources.channels["alike"] = Channel.of(links)
        similar = find_similar(sources.pairs, likeness, is_new, seed)
    with watch.stage("order"):
        order = order or learn_order(sources, log, None, seed)
    return Ranking(sources.scaled(order.link_factors), order, similar)


def _likeness(con: Connection, data: Training, is_new: Flags) -> Shard | None:
    """Descriptions hold no events, so both rounds share these links."""
    content = read_content(con, "_recsql_items")
    if content is None:
        return None
    links = KNOWN_LINKS * links_per_item(data.by_user.counts) // MOST_LINKS
    return most_alike(content, data.attributes("item"), is_new, data.seed, links)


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
