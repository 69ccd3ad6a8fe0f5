//! Builds one plan for a regular board of every length.
//!
//! A step depends only on the few lines around it. Away from the two ends, steps therefore repeat as soon as their
//! slots do, and a few short samples contain them all. Slots repeat because they are assigned cyclically.

use foldhash::HashMap;

use super::checks::find_lifetime;
use super::cost::CostEstimator;
use super::cost_model::CostModel;
use super::frontier::first_position;
use super::order::Order;
use super::slots::SlotAllocator;
use super::step_sequence::Plan;
use super::strip_layout::StripLayout;
use crate::error::Result;
use crate::graph::Hypergraph;

/// Builds a strip at given lengths.
pub struct StripGenerator<'a> {
    /// Returns the graph with a given number of lines, and its line-by-line orders, all from the same end.
    pub build_sample: &'a dyn Fn(usize) -> Result<(Hypergraph, Vec<Order>)>,
    /// The period of the lattice, in lines.
    pub period_lines: usize,
    /// The maximum distance in lines between two members of an item or a constraint that crosses no seam.
    pub max_line_span: usize,
    /// The number of lines, at both ends together, outside which all vertices have the same role.
    pub irregular_line_count: usize,
    /// If only some lengths are valid, their residue modulo `period`.
    pub length_residue: Option<usize>,
}

impl StripGenerator<'_> {
    /// A step depends on roles one line span ahead, and on items two spans ahead and one behind. After a head of this
    /// length, no step depends on both ends.
    fn count_head_lines(&self) -> usize {
        self.irregular_line_count + 3 * self.max_line_span
    }

    fn count_sample_lines(&self) -> usize {
        let line_count = 2 * self.count_head_lines() + self.max_line_span + self.period_lines;
        line_count.next_multiple_of(self.period_lines) + self.length_residue.unwrap_or(0)
    }

    /// About how many lines [`Plan::from_strip`] plans, over all its samples.
    pub fn estimate_planned_lines(&self) -> usize {
        self.count_sample_lines() * self.max_line_span
    }
}

impl Plan {
    /// The plan for every length from the layout's minimum, or `None` if it needs more than `max_live_vertices` slots.
    pub fn from_strip(
        generator: &StripGenerator,
        max_live_vertices: usize,
        model: CostModel,
    ) -> Result<Option<Self>> {
        let head_lines = generator.count_head_lines();
        let period = generator.period_lines;
        let base_length = generator.count_sample_lines();
        let (graph, orders) = (generator.build_sample)(base_length)?;
        let estimator = CostEstimator { graph: &graph, model: &model, max_live_vertices };
        let Some((best, _)) = estimator.select_cheapest_order(orders.iter().cloned()) else {
            return Ok(None);
        };
        let order_index = orders.iter().position(|order| order.vertices == best.vertices).unwrap_or(0);
        let steps_per_line = best.vertices.len() / base_length;
        let max_lifetime = FrontierLifetimes::measure(&graph, &best).max_steps;
        let body_lines = max_lifetime.div_ceil(steps_per_line).max(1).next_multiple_of(period);

        let plan_samples = |min_bits_per_slot: usize| -> Result<Option<Vec<Plan>>> {
            let plan_sample = |extra_lines: usize| {
                let invalid_lines = if generator.length_residue.is_some() { extra_lines % period } else { 0 };
                let (graph, orders) =
                    (generator.build_sample)(base_length + body_lines + extra_lines - invalid_lines)?;
                let estimator = CostEstimator { graph: &graph, ..estimator };
                Ok(plan_with_cyclic_slots(
                    estimator,
                    &orders[order_index],
                    body_lines * steps_per_line,
                    min_bits_per_slot,
                ))
            };
            (0..body_lines).map(plan_sample).collect()
        };
        let Some(mut samples) = plan_samples(0)? else { return Ok(None) };
        // The constraints at the end of one length may need more bits than those of another, and all share one layout.
        let bit_counts = Vec::from_iter(samples.iter().map(|sample| sample.auxiliary_bits.count_per_slot));
        if let Some(&max_count) =
            bit_counts.iter().max().filter(|&&max_count| bit_counts.iter().any(|&count| count < max_count))
        {
            samples = plan_samples(max_count)?.expect("the same samples had plans before");
        }
        if samples.iter().any(|sample| sample.auxiliary_bits.count != samples[0].auxiliary_bits.count) {
            return Ok(None);
        }
        let mut layout = StripLayout {
            steps_per_line,
            period_lines: period,
            slot_period_lines: body_lines,
            head_lines,
            tail_lines: 1,
        };
        layout.tail_lines = samples.iter().map(|sample| count_tail_lines(sample, layout)).fold(1, usize::max);
        Ok(Some(concatenate_samples(&samples, layout)))
    }
}

/// The number of lines from the first one whose steps differ from the body's to the end of `sample`.
fn count_tail_lines(sample: &Plan, layout: StripLayout) -> usize {
    let lines = sample.sequence[layout.head().end..].chunks(layout.steps_per_line);
    let body_lines = lines.clone().take(layout.slot_period_lines).cycle();
    lines.zip(body_lines).skip_while(|(line, body_line)| line == body_line).count()
}

/// The head and body of the first sample, followed by the tail for each body line.
fn concatenate_samples(samples: &[Plan], layout: StripLayout) -> Plan {
    let tail_start = |sample: &Plan| sample.sequence.len() - layout.tail(0).len();
    let tail_index = |sample: &Plan| {
        (tail_start(sample) / layout.steps_per_line - layout.head_lines) % layout.slot_period_lines
    };
    let mut segments = vec![(&samples[0], 0..layout.tail(0).start)];
    for line_index in 0..layout.slot_period_lines {
        // An invalid length has no sample. Its tail never runs, so any other can fill its positions.
        let sample = samples.iter().find(|sample| tail_index(sample) == line_index).unwrap_or(&samples[0]);
        segments.push((sample, tail_start(sample)..sample.sequence.len()));
    }

    let mut plan = Plan::default();
    let mut step_indices = HashMap::default();
    for (sample, positions) in segments {
        for position in positions {
            plan.push_step(sample.step(position), &mut step_indices);
            plan.costs.push(sample.costs[position]);
        }
    }
    plan.line_starts = (0..plan.sequence.len() as u32).step_by(layout.steps_per_line).collect();
    plan.frontier_width = samples[0].frontier_width;
    plan.slot_count = samples[0].slot_count;
    plan.auxiliary_bits = samples[0].auxiliary_bits;
    plan.crossings = samples[0].crossings;
    plan.strip = Some(layout);
    plan
}

/// How long slots are in use: by a vertex on the frontier, or by a constraint that ends at the vertex.
struct FrontierLifetimes {
    /// The maximum number of steps, among vertices other than the seam vertices.
    max_steps: usize,
    /// The number of last vertices that are on the frontier from the start, through items that cross a seam.
    seam_vertex_count: usize,
}

impl FrontierLifetimes {
    fn measure(graph: &Hypergraph, order: &Order) -> Self {
        let positions = order.positions();
        let step_count = positions.len();
        let mut lifetimes = Self { max_steps: 0, seam_vertex_count: 0 };
        let item_spans = graph.items().flat_map(|item| {
            let start = first_position(item, &positions) as usize;
            item.iter().map(|&vertex| positions[vertex as usize] as usize).map(move |end| [start, end])
        });
        let constraint_spans =
            graph.constraints.iter().map(|constraint| find_lifetime(graph, constraint, &positions));
        for [start, end] in item_spans.chain(constraint_spans) {
            if 2 * (end - start) < step_count {
                lifetimes.max_steps = lifetimes.max_steps.max(end - start);
            } else {
                lifetimes.seam_vertex_count = lifetimes.seam_vertex_count.max(step_count - end);
            }
        }
        lifetimes
    }
}

/// Plans `order` with `cyclic_slot_count` slots assigned in rotation, plus one slot for each seam vertex.
fn plan_with_cyclic_slots(
    estimator: CostEstimator,
    order: &Order,
    cyclic_slot_count: usize,
    min_bits_per_slot: usize,
) -> Option<Plan> {
    let seam_vertex_count = FrontierLifetimes::measure(estimator.graph, order).seam_vertex_count;
    if cyclic_slot_count + seam_vertex_count > estimator.max_live_vertices {
        return None;
    }
    let assign_slot = |position: u32| match order.vertices.len() - 1 - position as usize {
        steps_to_end if steps_to_end < seam_vertex_count => (cyclic_slot_count + steps_to_end) as u8,
        _ => (position as usize % cyclic_slot_count) as u8,
    };
    let allocator = SlotAllocator::from_assignment(
        order.positions().into_iter().map(assign_slot).collect(),
        min_bits_per_slot,
    );
    let cost = estimator.estimate_order_cost(order, f64::INFINITY)?;
    Plan::from_order(estimator.graph, order, cost, allocator)
}
