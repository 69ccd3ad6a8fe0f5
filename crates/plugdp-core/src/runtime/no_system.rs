//! Replaces `system_memory` without the `system` feature: only explicit limits apply.

pub fn query_default_limit(quota_bytes: u64) -> u64 {
    quota_bytes / 10 * 9
}

pub fn cap_limit(limit: Option<u64>) -> Option<u64> {
    limit
}

pub fn cap_thread_count(thread_count: usize) -> usize {
    thread_count
}

pub fn format_rlimits() -> String {
    String::new()
}
