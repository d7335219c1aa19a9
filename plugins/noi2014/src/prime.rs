//! Primality: exact up to 64 bits, and Baillie-PSW beyond, to which no exception is known.
//!
//! The big-number test is written out here because a search must be able to stop in the middle of
//! one: at thousands of digits it takes seconds.

use std::collections::HashSet;
use std::sync::{LazyLock, Mutex, PoisonError};

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

/// Every number of this many digits fits 64 bits.
pub(crate) const WORD_DIGITS: usize = 19;

/// Hears of each step of a long test, with its cost, and returns `false` to abandon it.
type Progress<'a> = &'a mut dyn FnMut(u64) -> bool;

/// Whether a 64-bit number is prime.
#[inline]
pub(crate) fn is_prime_word(number: u64) -> bool {
    const TABLE: u64 = 1 << 10;
    static SMALL: [bool; TABLE as usize] = {
        let mut small = [false; TABLE as usize];
        let mut number = 0;
        while number < TABLE {
            small[number as usize] = machine_prime::is_prime(number);
            number += 1;
        }
        small
    };
    if number < TABLE { SMALL[number as usize] } else { machine_prime::is_prime(number) }
}

/// Whether the decimal digits (the values 0 to 9, the first the highest) spell a prime.
///
/// It is exact up to 64 bits, and a Baillie-PSW probable-prime test beyond.
pub fn is_prime(digits: &[u8]) -> bool {
    test(digits, &mut |_| true) == Some(true)
}

/// Like [`is_prime`]; `None` if `progress` abandoned the test.
pub(crate) fn test(digits: &[u8], progress: Progress) -> Option<bool> {
    if let Some(word) = to_word(digits) {
        return Some(is_prime_word(word));
    }
    if has_small_factor(digits) {
        return Some(false);
    }
    let number = BigUint::from_radix_be(digits, 10)?;
    Some(
        is_strong_probable_prime(&number, progress)?
            && is_strong_lucas_probable_prime(&number, progress)?,
    )
}

fn to_word(digits: &[u8]) -> Option<u64> {
    digits.iter().try_fold(0u64, |word, &digit| word.checked_mul(10)?.checked_add(digit.into()))
}

/// The cheap filter for a number beyond 64 bits. The longer it is, the more primes are worth trying.
pub(crate) fn has_small_factor(digits: &[u8]) -> bool {
    static PRIMES: LazyLock<Vec<u64>> =
        LazyLock::new(|| (2..20_000).filter(|&n| is_prime_word(n)).collect());
    const CHUNK: usize = 14;
    if digits.last().is_some_and(|last| last % 2 == 0 || *last == 5) {
        return true;
    }
    let word = |chunk: &[u8]| to_word(chunk).unwrap_or(0);
    let chunks: Vec<u64> = digits.rchunks(CHUNK).rev().map(word).collect();
    let divides = |prime: &u64| {
        chunks.iter().fold(0, |rest, chunk| (rest * 10u64.pow(CHUNK as u32) + chunk) % prime) == 0
    };
    PRIMES.iter().take(digits.len().min((1 << 26) / digits.len().max(1))).any(divides)
}

/// The cost of one multiplication modulo `number`, in search steps.
fn cost(number: &BigUint) -> u64 {
    1 + (number.bits() / 256).pow(2)
}

/// Miller-Rabin to base 2.
fn is_strong_probable_prime(number: &BigUint, progress: Progress) -> Option<bool> {
    /// Up to this size the library's power is faster. It cannot be stopped, but is over in a moment.
    const MAX_BITS: u64 = 1024;
    let below = number - 1u32;
    let twos = below.trailing_zeros()?;
    let mut power = BigUint::one();
    let mut bits_left = below.bits();
    if bits_left <= MAX_BITS {
        if !progress(bits_left * cost(number)) {
            return None;
        }
        bits_left = twos + 1;
        power = BigUint::from(2u32).modpow(&(&below >> bits_left), number);
    }
    for bit in (1..bits_left).rev() {
        power = ((&power * &power) << u32::from(below.bit(bit))) % number;
        if bit == twos && power.is_one() || bit <= twos && power == below {
            return Some(true);
        }
        if !progress(cost(number)) {
            return None;
        }
    }
    Some(false)
}

/// The strong Lucas test with Selfridge's parameters: `P = 1`, and `Q = (1 - D) / 4` for the first
/// `D` in 5, -7, 9, ... whose Jacobi symbol is -1.
fn is_strong_lucas_probable_prime(number: &BigUint, progress: Progress) -> Option<bool> {
    if number.sqrt().pow(2) == *number {
        return Some(false);
    }
    // Every candidate is 1 modulo 4, so by reciprocity its symbol is that of the number over it.
    let size = (5u64..)
        .step_by(2)
        .find(|&size| jacobi((number % size).to_u64().unwrap_or(0), size) == -1)?;
    let q = if size % 4 == 1 { number - (size - 1) / 4 } else { BigUint::from((size + 1) / 4) };
    let minus = |a: BigUint, b: &BigUint| (a + number * 2u32 - b) % number;

    // V(k), V(k + 1) and Q^k, as k takes on the leading bits of number + 1.
    let mut v = BigUint::from(2u32);
    let mut next = BigUint::one();
    let mut q_power = BigUint::one();
    let above = number + 1u32;
    let twos = above.trailing_zeros()?;
    for bit in (1..above.bits()).rev() {
        let between = minus(&v * &next, &q_power);
        if above.bit(bit) {
            let q_next = &q_power * &q % number;
            v = between;
            next = minus(&next * &next, &(&q_next * 2u32));
            q_power = q_power * q_next % number;
        } else {
            v = minus(&v * &v, &(&q_power * 2u32));
            next = between;
            q_power = &q_power * &q_power % number;
        }
        // D U(k) = 2 V(k + 1) - V(k).
        if bit == twos && minus(&next * 2u32, &v).is_zero() || bit <= twos && v.is_zero() {
            return Some(true);
        }
        if !progress(4 * cost(number)) {
            return None;
        }
    }
    Some(false)
}

fn jacobi(mut top: u64, mut bottom: u64) -> i32 {
    let mut sign = 1;
    while top != 0 {
        let twos = top.trailing_zeros();
        top >>= twos;
        if (twos % 2 == 1 && matches!(bottom % 8, 3 | 5)) != (top % 4 == 3 && bottom % 4 == 3) {
            sign = -sign;
        }
        (top, bottom) = (bottom % top, top);
    }
    if bottom == 1 { sign } else { 0 }
}

/// Big numbers that have passed the test. Replaying an answer would otherwise repeat a good share
/// of the search's time after its limit.
#[derive(Debug, Default)]
pub(crate) struct KnownPrimes(Mutex<(HashSet<Vec<u8>>, usize)>);

impl KnownPrimes {
    const MAX_BYTES: usize = 8 << 20;

    pub fn add(&self, digits: &[u8]) {
        let (primes, bytes) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if *bytes < Self::MAX_BYTES && primes.insert(digits.to_vec()) {
            *bytes += digits.len() + 64;
        }
    }

    /// Whether the digits spell a prime, however long that takes to learn.
    pub fn is_prime(&self, digits: &[u8]) -> bool {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner).0.contains(digits);
        digits.len() > WORD_DIGITS && known() || is_prime(digits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(number: impl ToString) -> bool {
        let digits: Vec<u8> = number.to_string().bytes().map(|byte| byte - b'0').collect();
        is_prime(&digits)
    }

    #[test]
    fn composites_that_fool_short_base_lists_are_refused() {
        for composite in [3215031751u128, 341550071728321, 46856248255981, 3825123056546413051] {
            assert!(!passes(composite), "{composite}");
        }
        // The least strong pseudoprimes to the first 12 and 13 prime bases.
        assert!(!passes(318665857834031151167461u128) && !passes(3317044064679887385961981u128));
    }

    #[test]
    fn small_numbers_agree_with_trial_division() {
        for number in 0..5000u64 {
            assert_eq!(
                passes(number),
                number > 1 && (2..number).all(|d| number % d != 0),
                "{number}"
            );
        }
    }

    /// Fermat's test to eight bases. It shares no code with ours, and no number below fools it.
    fn passes_fermats_test(number: &BigUint) -> bool {
        let exponent = number - 1u32;
        let holds = |base: u32| BigUint::from(base).modpow(&exponent, number) == 1u32.into();
        [2, 3, 5, 7, 11, 13, 17, 19].into_iter().all(holds)
    }

    #[test]
    #[ignore = "a long sweep"]
    fn big_numbers_agree_with_another_test() {
        for start in [
            BigUint::from(u64::MAX - 500),
            BigUint::from(10u32).pow(40),
            BigUint::from(7u32).pow(150),
            BigUint::from(2u32).pow(1279) - 700u32,
        ] {
            let mut primes = 0;
            for number in (0..1500u32).map(|step| &start + step) {
                let expected = passes_fermats_test(&number);
                assert_eq!(passes(&number), expected, "{number}");
                primes += usize::from(expected);
            }
            assert!(primes > 0);
        }
    }

    #[test]
    fn each_half_of_the_test_has_its_published_pseudoprimes() {
        let fooled_by = |half: fn(&BigUint, Progress) -> Option<bool>| -> Vec<u64> {
            let odd_composites = (9..20_000).step_by(2).filter(|&number| !is_prime_word(number));
            odd_composites.filter(|&number| half(&number.into(), &mut |_| true).unwrap()).collect()
        };
        // OEIS A001262 and A217255.
        assert_eq!(fooled_by(is_strong_probable_prime), [2047, 3277, 4033, 4681, 8321, 15841]);
        assert_eq!(fooled_by(is_strong_lucas_probable_prime), [5459, 5777, 10877, 16109, 18971]);
    }

    #[test]
    fn a_long_test_stops_when_told() {
        assert_eq!(test(&[1; 1031], &mut |_| false), None);
        assert_eq!(test(&[1; 317], &mut |_| true), Some(true));
    }
}
