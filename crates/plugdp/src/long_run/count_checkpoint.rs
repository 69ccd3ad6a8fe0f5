//! The count-level records of a checkpoint: the vertex order, the finished passes and the active pass.

use num_bigint::BigUint;
use plugdp_core::error::{Error, Result};
use plugdp_core::plan::Order;
use plugdp_core::record::{RecordDecoder, RecordEncoder, invalid_field};
use plugdp_core::runtime::settings::{Checkpoint, Settings};
use plugdp_core::sweep::CheckpointContext;
use plugdp_core::sweep::RecordReader;

use super::checkpoint::{CheckpointFile, SaveMode};
use super::pass::CountPass;

pub struct CountCheckpoint {
    file: CheckpointFile,
    /// The highest memory limit of any run of this count.
    pub max_limit_bytes: u64,
    /// `None` until the first save.
    pub order: Option<Order>,
    /// Each with its coefficients.
    finished_passes: Vec<(CountPass, Vec<BigUint>)>,
    /// With the records of its layer.
    active_pass: Option<(CountPass, RecordReader)>,
}

impl CountCheckpoint {
    pub fn open(
        options: &Checkpoint,
        fingerprint: u128,
        vertex_count: usize,
        settings: &Settings,
    ) -> Result<Self> {
        let path = options.path.display();
        let add_path = |error: Error| error.in_file(path.to_string());
        let (file, records) = CheckpointFile::open(options, fingerprint, settings).map_err(add_path)?;
        let mut checkpoint =
            Self { file, max_limit_bytes: 0, order: None, finished_passes: Vec::new(), active_pass: None };
        if let Some(records) = records {
            checkpoint.decode(records, vertex_count).map_err(add_path)?;
            settings.warn(&format!("resuming from {path}"));
        }
        Ok(checkpoint)
    }

    fn decode(&mut self, mut records: RecordReader, vertex_count: usize) -> Result<()> {
        let summary = records.read_record()?;
        let mut reader = RecordDecoder(&summary);
        self.max_limit_bytes = reader.read_words(1)?[0];
        self.order = Some(Order::decode(&mut reader, vertex_count)?);
        while !reader.is_empty() {
            let pass = CountPass::read(&mut reader)?;
            let coefficients =
                (0..pass.coefficient_count()).map(|_| reader.read_biguint()).collect::<Result<_>>()?;
            self.finished_passes.push((pass, coefficients));
        }
        let pass_record = records.read_record()?;
        if !pass_record.is_empty() {
            let pass = CountPass::read(&mut RecordDecoder(&pass_record))?;
            if self.find_coefficients(pass).is_some() {
                return Err(invalid_field("the active pass", format!("{pass:?}"), "an unfinished one"));
            }
            self.active_pass = Some((pass, records));
        }
        Ok(())
    }

    fn encode_summary(&self) -> RecordEncoder {
        let mut writer = RecordEncoder(vec![self.max_limit_bytes]);
        if let Some(order) = &self.order {
            order.encode(&mut writer);
        }
        for (pass, coefficients) in &self.finished_passes {
            pass.write(&mut writer);
            for coefficient in coefficients {
                writer.write_biguint(coefficient);
            }
        }
        writer
    }

    pub fn last_started_pass(&self) -> Option<CountPass> {
        let last_finished = self.finished_passes.last().map(|(pass, _)| *pass);
        self.active_pass.as_ref().map(|(pass, _)| *pass).or(last_finished)
    }

    /// The result of `pass`, if it is finished.
    pub fn find_coefficients(&self, pass: CountPass) -> Option<&[BigUint]> {
        let (_, coefficients) = self.finished_passes.iter().find(|(finished, _)| *finished == pass)?;
        Some(coefficients)
    }

    /// Creates the file if it does not exist, so that an unusable path fails before any work is done.
    pub fn start_pass(
        &mut self,
        pass: CountPass,
        order: &Order,
        limit_bytes: u64,
        settings: &Settings,
    ) -> Result<CheckpointContext<'_>> {
        self.max_limit_bytes = self.max_limit_bytes.max(limit_bytes);
        if self.order.replace(order.clone()).is_none() {
            self.save_summary(SaveMode::Create, settings)?;
        }
        let mut pass_record = RecordEncoder::default();
        pass.write(&mut pass_record);
        let saved_layer = self.active_pass.take_if(|(active, _)| *active == pass).map(|(_, records)| records);
        Ok(CheckpointContext {
            store: &self.file,
            header_records: vec![self.encode_summary(), pass_record],
            saved_records: saved_layer.into(),
        })
    }

    pub fn finish_pass(
        &mut self,
        pass: CountPass,
        coefficients: &[BigUint],
        settings: &Settings,
    ) -> Result<()> {
        self.finished_passes.push((pass, coefficients.to_vec()));
        self.save_summary(SaveMode::Replace, settings)
    }

    fn save_summary(&self, mode: SaveMode, settings: &Settings) -> Result<()> {
        self.file.save(mode, settings, |sink| {
            sink(&self.encode_summary().0);
            Ok(())
        })
    }
}
