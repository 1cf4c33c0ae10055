package dev.loadproof.warehouse.types;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DomainTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            DOUBLE           | 1e+15                      | 1000000000000000                | true
            DOUBLE           | 0.3                        | 0.30000000000000004             | false
            DOUBLE_OR_NUMBER | 2e+23                      | 200000000000000000000000        | true
            DOUBLE_OR_NUMBER | 0.1 | 0.1000000000000000055511151231257827021181583404541015625 | true
            DOUBLE_OR_NUMBER | 0.1                        | 0.10000000000000001             | false
            DOUBLE_OR_NUMBER | 9007199254740992           | 9007199254740993                | false
            DOUBLE_OR_NUMBER | 1.8446744073709552e+19     | 18446744073709551616            | true
            REAL_OR_NUMBER   | 0.1                        | 0.100000001490116119384765625   | true
            REAL_OR_NUMBER   | 16777216                   | 16777217                        | false
            STRUCTURE        | {"k":1,"t":["u","v"]}      | { "t": ["u", "v"], "k": 1.0 }   | true
            STRUCTURE        | ["u","v"]                  | ["v","u"]                       | false
            STRUCTURE        | 1.00000000000000000001     | 1.00000000000000000002          | false
            STRUCTURE        | "1"                        | 1                               | false
            STRUCTURE        | "\\u00e9"                  | "é"                             | true
            STRUCTURE        | {"a":1,"a":2}              | {"a":2}                         | false
            STRUCTURE        | {"a":1} x                  | {"a":1}                         | false""")
    void decidesWhatSqlCannot(Domain domain, String one, String other, boolean equal) {
        assertThat(domain.canonical(one).equals(domain.canonical(other))).isEqualTo(equal);
        assertThat(domain.canonical(domain.canonical(other))).isEqualTo(domain.canonical(other));
    }
}
