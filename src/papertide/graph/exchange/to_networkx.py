"""The whole graph as a graph of NetworkX. Its attributes are texts, which any format can save."""

from papertide.core.errors import needs_extra
from papertide.core.records.kinds import NodeId
from papertide.core.text import tidy
from papertide.graph.exchange.whole_graph import WholeGraph

with needs_extra("networkx", "NetworkX"):
    from networkx import MultiDiGraph

_LABEL_LENGTH = 200
_NOT_IN_XML = dict.fromkeys((0xFFFE, 0xFFFF))


def multigraph(graph: WholeGraph) -> MultiDiGraph:
    network, names = MultiDiGraph(), {}
    for table, nodes in graph.nodes.items():
        names[table] = [str(NodeId(table, id)) for id in nodes.places]
        rows = zip(names[table], nodes.places, nodes.times, graph.texts(table), strict=True)
        for name, id, time, text in rows:
            label = tidy(text.partition("\n")[0][:_LABEL_LENGTH]).translate(_NOT_IN_XML) or id
            dated = {"time": time.isoformat()} if time else {}
            network.add_node(name, table=table, id=id, label=label, **dated)
    for source, relation, target, pairs in graph.edges():
        for start, end in pairs:
            network.add_edge(names[source][start], names[target][end], relation=relation)
    return network
