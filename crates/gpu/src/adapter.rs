//! An adapter, with all that can go wrong on it.

use crate::refusal;
use cellweave_diagnostic::{Error, Result, Setting};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Instant;
use wgpu::BufferUsages;

/// Its copies share the adapter.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    info: Arc<wgpu::AdapterInfo>,
    /// The first thing that has gone wrong. Nothing that it gives after that is trusted.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// The same one for the whole process, until that fails.
    pub fn shared() -> Result<Self> {
        static SHARED: Mutex<Option<Gpu>> = Mutex::new(None);
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let working = shared.take().filter(|gpu| gpu.failure.get().is_none());
        Ok(shared.insert(working.map_or_else(Self::new, Ok)?).clone())
    }

    pub fn new() -> Result<Self> {
        let settings = wgpu::InstanceDescriptor { backends: wgpu::Backends::PRIMARY, ..Default::default() };
        let instance = wgpu::Instance::new(&settings.with_env());
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let wish = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wish)).map_err(|_| {
            Error::new("there is no GPU with a driver for Vulkan, Metal or DirectX 12")
                .adjust(Setting::Kernel, "install its driver, or step on the processor")
        })?;
        let needs = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&needs)).map_err(refusal)?;
        let failure = Arc::<OnceLock<String>>::default();
        let (of_errors, of_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| _ = of_errors.set(error.to_string())));
        device.set_device_lost_callback(move |_, _| _ = of_loss.set("its driver has let go of it".into()));
        Ok(Self { device, queue, info: adapter.get_info().into(), failure })
    }

    pub fn name(&self) -> &str {
        &self.info.name
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    /// Does something with the device. Once that is lost, wgpu may panic.
    pub(crate) fn attempt<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.check()?;
        let done = Error::from_panic(work).map_err(|panic| self.fail(panic.cause()));
        self.check()?;
        done?
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(self.fail(cause)))
    }

    pub(crate) fn fail(&self, cause: impl ToString) -> Error {
        let cause = self.failure.get_or_init(|| cause.to_string()).trim();
        Error::new(format!("the GPU has failed: {cause}"))
            .adjust(Setting::Kernel, "choose a smaller world, or go on with the processor")
    }

    /// For a submission, or with none for all.
    pub(crate) fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }).map_err(|error| self.fail(error))?;
        self.check()
    }

    pub(crate) fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> wgpu::SubmissionIndex {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()])
    }

    /// In operations on one cell. It is meant to be some tens of milliseconds for a laptop's graphics, or for one core.
    pub(crate) fn work_of_a_submission(&self) -> u64 {
        if self.is_software() { 1 << 26 } else { 1 << 32 }
    }

    /// The most bytes that a shader can see as one.
    pub fn largest_buffer(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_buffer_size.min(limits.max_storage_buffer_binding_size.into())
    }

    pub(crate) fn buffer(&self, words: usize) -> wgpu::Buffer {
        self.buffer_for(words, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
    }

    fn buffer_for(&self, words: usize, usage: BufferUsages) -> wgpu::Buffer {
        let size = bytes(words.max(1));
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    pub(crate) fn write(&self, buffer: &wgpu::Buffer, first: usize, words: &[u32]) {
        self.queue.write_buffer(buffer, bytes(first), bytemuck::cast_slice(words));
    }

    /// As they are after all that has been submitted.
    pub(crate) fn read(&self, buffer: &wgpu::Buffer, first: usize, words: usize) -> Result<Vec<u32>> {
        let copy = self.buffer_for(words, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let submission =
            self.submit(|encoder| encoder.copy_buffer_to_buffer(buffer, bytes(first), &copy, 0, bytes(words)));
        let (sender, mapped) = std::sync::mpsc::channel();
        copy.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        self.wait(Some(submission))?;
        // Another thread that waits may be the one to call back.
        mapped.recv().map_err(|error| self.fail(error))?.map_err(|error| self.fail(error))?;
        Ok(bytemuck::cast_slice(&copy.get_mapped_range(..)).to_vec())
    }

    /// The seconds that it takes to copy so many bytes within its own memory, which no rule can beat.
    pub fn time_a_copy(&self, size: u64) -> Result<f64> {
        const COPIES: u32 = 16;
        self.attempt(|| {
            let [from, to] = [(); 2].map(|()| self.buffer(size as usize / size_of::<u32>()));
            let copy = |times: u32| {
                let record = |encoder: &mut wgpu::CommandEncoder| {
                    (0..times).for_each(|_| encoder.copy_buffer_to_buffer(&from, 0, &to, 0, None));
                };
                self.wait(Some(self.submit(record)))
            };
            copy(1)?;
            let started = Instant::now();
            copy(COPIES)?;
            Ok(started.elapsed().as_secs_f64() / f64::from(COPIES))
        })
    }

    /// Does to it what a crash of its driver would.
    pub fn lose(&self) {
        self.device.destroy();
        self.device.poll(wgpu::PollType::Poll).ok();
    }
}

pub(crate) fn bytes(words: usize) -> u64 {
    (words * size_of::<u32>()) as u64
}
