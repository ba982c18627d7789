#include "protocol/channel/parity.hpp"

#include <array>
#include <cmath>

namespace hantei {
namespace {

using Element = std::uint8_t;

/// Powers and logarithms of 2 in GF(256), modulo x^8 + x^4 + x^3 + x^2 + 1.
struct Field {
    /// Two periods, so that a sum of two logarithms is an index.
    std::array<Element, 510> power{};
    std::array<Element, 256> log{};
};

constexpr Field field = [] {
    Field made;
    for (unsigned i = 0, value = 1; i < 255; ++i) {
        made.power[i] = made.power[i + 255] = static_cast<Element>(value);
        made.log[value] = static_cast<Element>(i);
        value = value << 1 ^ (value >= 0x80 ? 0x11D : 0);
    }
    return made;
}();

Element product(Element a, Element b) {
    return a == 0 || b == 0 ? 0 : field.power[field.log[a] + field.log[b]];
}

Element inverse(Element a) {
    return field.power[255 - field.log[a]];
}

/// The Cauchy matrix 1 / (x + y), where x is 128 + row and y is the column.
Element coefficient(std::size_t row, std::size_t column) {
    return inverse(static_cast<Element>((128 + row) ^ column));
}

/// Adds `factor` times `term` to `sum`, which grows to its length.
void add_multiple(Payload& sum, Element factor, Bytes term) {
    std::array<Element, 256> times{};
    for (std::size_t value = 1; value < times.size(); ++value) {
        times[value] = product(factor, static_cast<Element>(value));
    }
    while (sum.size() < term.size()) {
        sum.push_back(0);
    }
    Element* const out = sum.data();
    for (std::size_t i = 0; i < term.size(); ++i) {
        out[i] ^= times[term[i]];
    }
}

}  // namespace

void ParitySum::add(std::size_t column, Bytes payload) {
    add_multiple(bytes, coefficient(row, column), payload);
}

void rebuild(std::span<ParitySum> sums, std::span<const std::size_t> lost) {
    const std::size_t size = lost.size();
    std::array<std::array<Element, max_parity_rows>, max_parity_rows> matrix{};
    for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t j = 0; j < size; ++j) {
            matrix[i][j] = coefficient(sums[i].row, lost[j]);
        }
    }
    // Every square part of a Cauchy matrix is invertible, so no pivot is zero.
    for (std::size_t pivot = 0; pivot < size; ++pivot) {
        const Element scale = inverse(matrix[pivot][pivot]);
        for (Element& element : matrix[pivot]) {
            element = product(element, scale);
        }
        for (Element& element : sums[pivot].bytes) {
            element = product(element, scale);
        }
        for (std::size_t i = 0; i < size; ++i) {
            if (i == pivot) continue;
            const Element factor = matrix[i][pivot];
            for (std::size_t j = 0; j < size; ++j) {
                matrix[i][j] ^= product(factor, matrix[pivot][j]);
            }
            add_multiple(sums[i].bytes, factor, sums[pivot].bytes);
        }
    }
}

std::size_t parity_rows_for(std::size_t group, double loss) {
    constexpr double repaired_share = 0.999;
    const std::size_t most = std::min(max_parity_rows, 2 + group / 4);
    loss = std::clamp(loss, 0.0, 0.5);
    for (std::size_t rows = 0; rows < most; ++rows) {
        // The binomial chance that at most `rows` of the datagrams are lost.
        const auto sent = static_cast<double>(group + rows);
        double term = std::pow(1 - loss, sent), repaired = term;
        for (std::size_t lost = 1; lost <= rows; ++lost) {
            term *= (sent + 1 - static_cast<double>(lost)) / static_cast<double>(lost) * loss / (1 - loss);
            repaired += term;
        }
        if (repaired >= repaired_share) return rows;
    }
    return most;
}

}  // namespace hantei
