//! The framing of a checkpoint, in little-endian words. The content of the records is opaque here.
//!
//! ```text
//!     magic | version | fingerprint (2) | length, record | length, record | ... | checksum (2)
//! ```

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};

use plugdp_core::error::{Error, Result};
use plugdp_core::record::invalid_field;
use plugdp_core::runtime::settings::Settings;
use plugdp_core::sweep::RecordSource;
use twox_hash::XxHash3_128;

const MAGIC: [u8; 8] = *b"PLUGDPCK";
const VERSION: u64 = 1;

const HEADER_BYTES: u64 = 32;
const CHECKSUM_BYTES: u64 = 16;
const BUFFER_BYTES: usize = 1 << 18;

pub struct FrameWriter {
    file: BufWriter<File>,
    checksum: XxHash3_128,
}

impl FrameWriter {
    pub fn new(file: File, fingerprint: u128) -> io::Result<Self> {
        let mut writer =
            Self { file: BufWriter::with_capacity(BUFFER_BYTES, file), checksum: XxHash3_128::new() };
        writer.write_bytes(&[&MAGIC[..], &VERSION.to_le_bytes(), &fingerprint.to_le_bytes()].concat())?;
        Ok(writer)
    }

    fn write_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.checksum.write(bytes);
        self.file.write_all(bytes)
    }

    pub fn write_record(&mut self, words: &[u64]) -> io::Result<()> {
        self.write_bytes(&(words.len() as u64).to_le_bytes())?;
        self.write_bytes(bytemuck::cast_slice(words))
    }

    /// Appends the checksum, and syncs the file to the disk.
    pub fn finish(mut self) -> io::Result<File> {
        self.file.write_all(&self.checksum.finish_128().to_le_bytes())?;
        let file = self.file.into_inner()?;
        file.sync_all()?;
        Ok(file)
    }
}

/// The records of a file whose checksum, version and fingerprint are valid.
pub struct FrameReader {
    file: BufReader<File>,
    remaining_words: u64,
}

impl FrameReader {
    /// Reads the whole file once to verify it, unless `settings` is cancelled meanwhile.
    pub fn new(file: File, expected_fingerprint: u128, settings: &Settings) -> Result<Self> {
        let reject = |reason: String| {
            Err(Error::input(format!("{reason}; it is left as it is, so name another file")))
        };
        let file_bytes = file.metadata().map_err(read_error)?.len();
        let mut file = BufReader::with_capacity(BUFFER_BYTES, file);
        let mut header = Vec::new();
        file.by_ref().take(HEADER_BYTES).read_to_end(&mut header).map_err(read_error)?;
        let Some(header) = header.strip_prefix(&MAGIC) else {
            return reject("this is not a checkpoint: it does not begin with `PLUGDPCK`".into());
        };
        let Some(record_bytes) = file_bytes.checked_sub(HEADER_BYTES + CHECKSUM_BYTES) else {
            return reject(format!(
                "this checkpoint is damaged or truncated: its length is {file_bytes} bytes"
            ));
        };

        file.rewind().map_err(read_error)?;
        let checksum = compute_checksum(&mut file, HEADER_BYTES + record_bytes, settings)?;
        let mut stored_checksum = [0; CHECKSUM_BYTES as usize];
        file.read_exact(&mut stored_checksum).map_err(read_error)?;
        let stored_checksum = u128::from_le_bytes(stored_checksum);
        if stored_checksum != checksum {
            return reject(format!(
                "this checkpoint is damaged or truncated: its checksum is {stored_checksum:032x}, but its \
                 content hashes to {checksum:032x}"
            ));
        }
        let version: u64 = bytemuck::pod_read_unaligned(&header[..8]);
        if version != VERSION {
            return reject(format!(
                "this checkpoint is from a later release of plugdp: its version is {version}, not {VERSION}"
            ));
        }
        let fingerprint: u128 = bytemuck::pod_read_unaligned(&header[8..]);
        if fingerprint != expected_fingerprint {
            return reject(format!(
                "this checkpoint belongs to another count: its fingerprint is {fingerprint:032x}, not \
                 {expected_fingerprint:032x}, so the board, the options or the part differ"
            ));
        }
        file.seek(SeekFrom::Start(HEADER_BYTES)).map_err(read_error)?;
        Ok(Self { file, remaining_words: record_bytes / 8 })
    }

    fn read_words(&mut self, word_count: u64) -> Result<Vec<u64>> {
        if word_count > self.remaining_words {
            let expected = format!("at most the {} remaining words", self.remaining_words);
            return Err(invalid_field("the record length", word_count, expected));
        }
        self.remaining_words -= word_count;
        let mut words = vec![0; word_count as usize];
        self.file.read_exact(bytemuck::cast_slice_mut(&mut words)).map_err(read_error)?;
        Ok(words)
    }
}

impl RecordSource for FrameReader {
    fn read_record(&mut self) -> Result<Vec<u64>> {
        if self.remaining_words == 0 {
            return Ok(Vec::new());
        }
        let word_count = self.read_words(1)?[0];
        self.read_words(word_count)
    }
}

fn compute_checksum(file: &mut impl Read, byte_count: u64, settings: &Settings) -> Result<u128> {
    let mut checksum = XxHash3_128::new();
    let mut buffer = vec![0; BUFFER_BYTES];
    for offset in (0..byte_count).step_by(BUFFER_BYTES) {
        let chunk = &mut buffer[..(byte_count - offset).min(BUFFER_BYTES as u64) as usize];
        file.read_exact(chunk).map_err(read_error)?;
        checksum.write(chunk);
        settings.check_cancelled()?;
    }
    Ok(checksum.finish_128())
}

pub fn read_error(error: io::Error) -> Error {
    Error::input(format!("cannot read the checkpoint: {error}; name another file"))
}
