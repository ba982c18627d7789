#pragma once

#include "base/core/function_ref.hpp"
#include "shared/world/bvh_query.hpp"

namespace hantei {

/// Takes a leaf and its lanes that the query may meet. Returns the distance along the ray that is still of
/// interest.
using LeafVisitor = FunctionRef<float(const SearchTree::Leaf&, unsigned lanes)>;

/// Traverses the BVH by its wide branches, roughly from near to far, with the widest SIMD that the CPU has.
/// The tree must not be empty.
void traverse(const SearchTree& tree, const BvhQuery& query, float reach, LeafVisitor visit);

}  // namespace hantei
