package dev.loadproof.files;

import java.util.Optional;

/** How many fields can be read in only the first of two ways, in only the second, or in both with different results. */
final class AmbiguityCount {
    long first;
    long second;
    long either;

    void add(AmbiguityCount other) {
        first += other.first;
        second += other.second;
        either += other.either;
    }

    /** For a way that is known from elsewhere, and that no number of fields can outvote. */
    void settle(boolean isFirstWay) {
        if (isFirstWay) {
            first += Integer.MAX_VALUE;
        } else {
            second += Integer.MAX_VALUE;
        }
    }

    boolean areSplit() {
        return first > 0 && second > 0;
    }

    /** The way that more fields need. */
    <T> Optional<T> winner(T firstWay, T secondWay) {
        return first == second ? Optional.empty() : Optional.of(first > second ? firstWay : secondWay);
    }
}
