package dev.loadproof.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdentitiesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        jdbc:postgresql://db:5432/erp?user=u&password=p@ss//x | db:5432
        jdbc:postgresql://one,[::1]:6432/erp                  | one,[::1]:6432
        jdbc:mysql://reader:pa/ss@db/shop                     | db
        jdbc:oracle:thin:reader/secret@//db:1521/erp          | db:1521
        jdbc:oracle:thin:@db:1521:erp                         | db:1521
        jdbc:sqlserver://db;password=a@b                      | db
        jdbc:postgresql:erp                                   |
        jdbc:duckdb:/home/a@b/wh.duckdb                       |
        """)
    void takesNothingButTheHostFromAUrl(String url, String host) {
        assertThat(Identities.hostIn(url)).isEqualTo(host);
    }
}
