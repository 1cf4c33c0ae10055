package dev.loadproof.model.reference;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class WildcardTest {
    private final Random random = new Random(1);

    @Test
    void matchesAsARegularExpressionWould() {
        for (int round = 0; round < 5000; round++) {
            String pattern = textOf("aB*?");
            String name = textOf("Ab");

            assertThat(new Wildcard(pattern).matches(name))
                    .as("%s for %s", pattern, name)
                    .isEqualTo(name.matches("(?i)" + pattern.replace("?", ".").replace("*", ".*")));
        }
    }

    @Test
    void takesAnyNumberOfStars() {
        assertThat(new Wildcard("a*".repeat(30_000) + "b").matches("a".repeat(100)))
                .isFalse();
    }

    private String textOf(String characters) {
        return random.ints(random.nextInt(7), 0, characters.length())
                .mapToObj(at -> characters.substring(at, at + 1))
                .reduce("", String::concat);
    }
}
