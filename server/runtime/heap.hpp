#pragma once

// A match reserves far more memory than it touches. If it were given the pages of an ended match, resident
// memory would creep up to all that is reserved.

namespace hantei {

/// Call it before any thread starts.
void tune_heap();
/// Gives the heap's free pages back to the kernel. Call it after matches have ended, since even a large
/// block comes from the heap if it fits a gap there.
void release_free_pages();

}  // namespace hantei
