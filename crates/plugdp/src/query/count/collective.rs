//! The protocol of a count on a cluster. The root rank broadcasts a start message for each block sweep, and then
//! the results.

use plugdp_core::error::{Error, Result};
use plugdp_core::plan::Order;
use plugdp_core::record::{RecordDecoder, RecordEncoder};
use plugdp_core::runtime::cluster::Communicator;
use plugdp_core::runtime::settings::Settings;

use super::lazy_model::LazyModel;
use crate::estimate::Workload;
use crate::long_run::fingerprint::{hash_request, split_words};
use crate::long_run::pass::CountPass;
use crate::long_run::request::{CountRequest, Counts};
use crate::problem::model::Model;

/// The first word of a message from the root.
const START_SWEEP_TAG: u64 = 0;
const RESULTS_TAG: u64 = 1;

/// The root runs `count_on_root`, and the other ranks join its sweeps. Every rank returns its results.
pub fn run_collective(
    lazy_model: &LazyModel,
    request: CountRequest,
    count_on_root: impl FnOnce() -> Result<Vec<Counts>>,
) -> Result<Vec<Counts>> {
    let communicator = Communicator::new(lazy_model.problem.settings.cluster.as_deref());
    if !communicator.is_root() {
        return decode_results(&run_worker_rank(lazy_model, request, communicator)?);
    }
    let results = count_on_root()?;
    if !communicator.is_single_process() {
        communicator.broadcast(encode_results(&results))?;
    }
    Ok(results)
}

pub fn encode_start_message(
    model: &Model,
    request: CountRequest,
    pass: CountPass,
    order: &Order,
) -> Vec<u64> {
    let mut writer = RecordEncoder(vec![START_SWEEP_TAG]);
    writer.0.extend(split_words(hash_request(model, request)));
    pass.write(&mut writer);
    order.encode(&mut writer);
    writer.0
}

/// Joins each sweep that the root starts, and returns the message with the results.
fn run_worker_rank(
    lazy_model: &LazyModel,
    request: CountRequest,
    communicator: Communicator,
) -> Result<Vec<u64>> {
    let mut message = communicator.receive(0)?;
    if !message.starts_with(&[START_SWEEP_TAG]) {
        return Ok(message);
    }
    let model = lazy_model.get()?;
    let mut workload = Workload::for_count(model);
    let fingerprint = split_words(hash_request(model, request));
    let mut cached_plan = None;
    while let Some(payload) = message.strip_prefix(&[START_SWEEP_TAG]) {
        let mut reader = RecordDecoder(payload);
        if reader.read_words(fingerprint.len())? != fingerprint {
            return Err(Error::input(
                "this rank and rank 0 have different queries; give each the same options and files",
            ));
        }
        let pass = CountPass::read(&mut reader)?;
        if pass.point.is_some() {
            workload.switch_to_interpolation();
        }
        let order = Order::decode(&mut reader, model.graph.roles.len())?;
        let plan = match &cached_plan {
            Some(plan) => plan,
            None => cached_plan.insert(model.plan_from_order(&*workload.rule, order)?),
        };
        let settings = Settings { progress: None, ..workload.resolve_settings() };
        pass.run(
            workload.build_sweep_request(plan, &settings),
            &workload.find_grading(pass),
            model.factors.as_ref(),
        )?;
        message = communicator.receive(0)?;
    }
    Ok(message)
}

fn encode_results(results: &[Counts]) -> Vec<u64> {
    let mut writer = RecordEncoder(vec![RESULTS_TAG]);
    for counts in results {
        writer.write_list(counts.keys().map(|&size| size as u64));
        for count in counts.values() {
            writer.write_biguint(count);
        }
    }
    writer.0
}

fn decode_results(message: &[u64]) -> Result<Vec<Counts>> {
    let mut reader = RecordDecoder(&message[1..]);
    let mut results = Vec::new();
    while !reader.is_empty() {
        let sizes = reader.read_list()?.iter();
        results.push(sizes.map(|&size| Ok((size as usize, reader.read_biguint()?))).collect::<Result<_>>()?);
    }
    Ok(results)
}
