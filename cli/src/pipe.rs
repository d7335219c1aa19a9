//! Input that may stall. Once signals only cancel searches, a plain read would wait through them.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::signals;

const CHUNK: usize = 1 << 16;
const PATIENCE: Duration = Duration::from_millis(20);

pub struct Pipe {
    /// The input, until a thread of its own reads it and sends on the chunks.
    direct: Option<Box<dyn Read + Send>>,
    chunks: Option<Receiver<io::Result<Vec<u8>>>>,
    chunk: Cursor<Vec<u8>>,
}

impl Pipe {
    pub fn new(input: impl Read + Send + 'static) -> Self {
        Pipe { direct: Some(Box::new(input)), chunks: None, chunk: Cursor::default() }
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(cancel) = signals::caught() else {
            return self.direct.as_mut().map_or(Ok(0), |input| input.read(buffer));
        };
        if let Some(input) = self.direct.take() {
            self.chunks = Some(pump(input)?);
        }
        while let Some(chunks) = &self.chunks
            && self.chunk.position() == self.chunk.get_ref().len() as u64
        {
            match chunks.recv_timeout(PATIENCE) {
                Ok(chunk) => self.chunk = Cursor::new(chunk?),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(_) if cancel.is_cancelled() => return Err(io::Error::other("interrupted")),
                Err(_) => {}
            }
        }
        self.chunk.read(buffer)
    }
}

fn pump(mut input: Box<dyn Read + Send>) -> io::Result<Receiver<io::Result<Vec<u8>>>> {
    let (sender, chunks) = mpsc::sync_channel(2);
    thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; CHUNK];
        loop {
            let chunk = input.read(&mut buffer).map(|length| buffer[..length].to_vec());
            if chunk.as_ref().is_ok_and(Vec::is_empty) || sender.send(chunk).is_err() {
                return;
            }
        }
    })?;
    Ok(chunks)
}
