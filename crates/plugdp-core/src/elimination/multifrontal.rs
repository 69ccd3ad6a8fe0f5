//! Assembles and eliminates the fronts of a plan, over one ring.

use super::front::{FrontEliminator, Triangle};
use super::matrix::Symmetry;
use super::plan::{EliminationPlan, FrontPlan, count_front_elements, count_triangle_entries};
use super::ring::Ring;
use crate::error::Result;
use crate::runtime::{Reservation, Runtime};

/// Progress is reported after about this much work.
const REPORT_INTERVAL_WORK: f64 = 1e6;

/// Modulo a power of a prime p, the delayed rows of a front are 0 modulo p outside its planned rows. Each one in excess of
/// those adds 1 to the corank modulo p, and so many make a determinant or a Pfaffian a multiple of p^64.
const MAX_EXCESS_DELAYED_ROWS: usize = 2 * u64::BITS as usize;

/// The value of the matrix is `factor` times that of `remainder`.
pub struct Reduction<E> {
    pub factor: E,
    pub remainder: Triangle<E>,
}

/// `coefficients` are those of `plan`, in `ring`. Returns `None` if so few entries are invertible that a front
/// outgrows the plan. Modulo a prime power, the value is then 0.
pub fn eliminate<R: Ring>(
    plan: &EliminationPlan,
    ring: &R,
    coefficients: &[R::Element],
    runtime: &Runtime,
    report_work: &dyn Fn(f64),
) -> Result<Option<Reduction<R::Element>>> {
    let reservation = Reservation::new(runtime);
    let mut eliminator = FrontEliminator::new(ring, plan.symmetry);
    let mut stack: Vec<Triangle<R::Element>> = Vec::new();
    let mut stacked_count = coefficients.len();
    let mut local_indices = vec![0; plan.rows.len()];
    let mut unreported_work = 0.0;
    for front in &plan.fronts {
        let children = stack.split_off(stack.len() - front.child_count);
        let assembled = &mut eliminator.assembled;
        list_positions(front, &children, &mut assembled.positions);
        let boundary_size = front.boundary.len();
        let candidate_count = assembled.positions.len() - boundary_size;
        let planned_size = front.pivots.len() + boundary_size;
        if candidate_count - front.pivots.len() >= planned_size + MAX_EXCESS_DELAYED_ROWS {
            return Ok(None);
        }
        let bytes =
            size_of::<R::Element>() * (stacked_count + count_front_elements(candidate_count, boundary_size));
        if bytes > reservation.bytes() {
            reservation.resize(bytes)?;
        }

        assemble(front, &children, ring, coefficients, &mut local_indices, assembled);
        stacked_count -= children.into_iter().map(|child| child.entries.len()).sum::<usize>();
        let complement = eliminator.eliminate(candidate_count, runtime)?;
        let delayed_count = complement.positions.len() - boundary_size;
        // Rows that are 0 outside fewer columns than their number are linearly dependent.
        let delayed_entries = &complement.entries[..count_triangle_entries(delayed_count)];
        if delayed_count > boundary_size
            && delayed_entries.iter().all(|&entry| entry == R::Element::default())
        {
            return Ok(Some(Reduction { factor: R::Element::default(), remainder: Triangle::default() }));
        }
        stacked_count += stack.push_mut(complement).entries.len();

        unreported_work += front.estimate_work();
        if unreported_work > REPORT_INTERVAL_WORK {
            report_work(std::mem::take(&mut unreported_work));
        }
    }
    report_work(unreported_work);

    let remainder = stack.pop().expect("a plan has a root");
    let positions = eliminator.pivot_positions.iter().chain(&remainder.positions);
    // Permuting the rows and the columns alike preserves a determinant, and multiplies a Pfaffian by the sign.
    let is_negated = plan.symmetry == Symmetry::Skew
        && is_odd_permutation(positions.map(|&position| plan.rows[position as usize] as usize).collect());
    Ok(Some(Reduction { factor: ring.negate_if(is_negated, eliminator.pivot_product), remainder }))
}

/// The rows of a front: those that its children delayed, its pivots and its boundary. The rows of each child keep
/// their order, so its lower triangle lies in that of the front.
fn list_positions<E>(front: &FrontPlan, children: &[Triangle<E>], positions: &mut Vec<u32>) {
    positions.clear();
    for child in children {
        positions.extend(child.positions.iter().take_while(|&&position| position < front.pivots.start));
    }
    positions.extend(front.pivots.clone());
    positions.extend(&front.boundary);
}

/// Sets the entries of `assembled`. `local_indices` is scratch space, indexed by position.
fn assemble<R: Ring>(
    front: &FrontPlan,
    children: &[Triangle<R::Element>],
    ring: &R,
    coefficients: &[R::Element],
    local_indices: &mut [u32],
    assembled: &mut Triangle<R::Element>,
) {
    for (index, &position) in (0..).zip(&assembled.positions) {
        local_indices[position as usize] = index;
    }
    let get_index = |position: u32| local_indices[position as usize] as usize;
    let entry_count = count_triangle_entries(assembled.positions.len());
    assembled.entries.clear();
    assembled.entries.reserve_exact(entry_count);
    assembled.entries.resize(entry_count, R::Element::default());
    for term in &front.terms {
        let entry = &mut assembled.get_row_mut(get_index(term.row))[get_index(term.column)];
        *entry =
            ring.add(*entry, ring.negate_if(term.is_negated, coefficients[term.coefficient_index as usize]));
    }
    for child in children {
        for (child_row, &position) in child.positions.iter().enumerate() {
            let row = assembled.get_row_mut(get_index(position));
            for (&addend, &column) in child.get_row(child_row).iter().zip(&child.positions) {
                let entry = &mut row[get_index(column)];
                *entry = ring.add(*entry, addend);
            }
        }
    }
}

fn is_odd_permutation(mut images: Vec<usize>) -> bool {
    let mut is_odd = false;
    for index in 0..images.len() {
        while images[index] != index {
            let image = images[index];
            images.swap(index, image);
            is_odd = !is_odd;
        }
    }
    is_odd
}
