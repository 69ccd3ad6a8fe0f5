//! Counts on a square board in an order that the planner never selects, to check the terms of `results.py`: by rows,
//! in alternating directions. It uses the engine without the library's boards, presolving or planning.
//!
//! Usage: serpentine FAMILY SIDE MODULUS [--cover] [--start] [--end] < EDGES
//!
//! The vertices are numbered by rows from 0. The start is the first, and the end is the last.

use std::error::Error;
use std::sync::Arc;
use std::{env, io};

use plugdp_core::graph::{Hypergraph, Role, Vertex};
use plugdp_core::plan::{Order, Plan};
use plugdp_core::rule::{DistanceLowerBound, Loops, PathOrCycle, Rule};
use plugdp_core::runtime::settings::Settings;
use plugdp_core::sweep::{self, SweepRequest};
use plugdp_core::value::Residue;

fn build_serpentine_order(side: Vertex) -> Order {
    let get_vertex = |position: Vertex| {
        let (row, index) = (position / side, position % side);
        row * side + if row % 2 == 0 { index } else { side - 1 - index }
    };
    // Of two frontier cells in one column, the lower one lies on the swept side.
    let get_sort_key = |vertex: Vertex| i64::from(2 * (vertex % side)) - i64::from(vertex / side % 2);
    Order {
        vertices: (0..side * side).map(get_vertex).collect(),
        frontier_sort_keys: (0..side * side).map(get_sort_key).collect(),
        line_starts: (0..side).map(|row| row * side).collect(),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(env::args().skip(1));
    let [family, side, modulus, flags @ ..] = &arguments[..] else {
        return Err(format!("expected at least 3 arguments, got {arguments:?}").into());
    };
    let has_flag = |name: &str| flags.iter().any(|flag| flag == name);
    let side: usize = side.parse()?;

    let mut roles = vec![if has_flag("--cover") { Role::Required } else { Role::Optional }; side * side];
    let mut terminal_count = 0;
    for (flag, vertex) in [("--start", 0), ("--end", side * side - 1)] {
        if has_flag(flag) {
            roles[vertex] = Role::Terminal(0);
            terminal_count += 1;
        }
    }
    let mut graph = Hypergraph::new(roles);
    for line in io::stdin().lines() {
        graph.add_item(&line?.split(' ').map(str::parse).collect::<Result<Vec<_>, _>>()?);
    }
    let rule: Arc<dyn Rule> = match family.as_str() {
        "cycle" => Arc::new(PathOrCycle::cycle(false, DistanceLowerBound::default())),
        "loops" => Arc::new(Loops::undirected(false)),
        "path" => Arc::new(PathOrCycle {
            free_end_count: 2 - terminal_count,
            terminal_count,
            ..PathOrCycle::free_path()
        }),
        _ => return Err(format!("unknown family `{family}`").into()),
    };

    let max_span = sweep::max_live_vertices(&*rule);
    let orders = [build_serpentine_order(side.try_into()?)].into_iter();
    let order = Plan::select_order(&graph, orders, max_span, rule.shape().cost_model());
    let plan = order.and_then(|order| order.into_plan(&graph, false, max_span));
    let plan = sweep::validate_plan(&*rule, plan, None)?;
    let settings = Settings::default();
    let request = SweepRequest::new(&plan, &rule, &settings, 0);
    println!("{}", sweep::sum_accepted(request, &Residue::new(modulus.parse()?)?)?);
    Ok(())
}
