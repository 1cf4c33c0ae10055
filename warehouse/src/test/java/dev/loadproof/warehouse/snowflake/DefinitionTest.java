package dev.loadproof.warehouse.snowflake;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DefinitionTest {
    @Test
    void findsThePrimaryKeyInItsOrderAndNotInQuotes() {
        String ddl = """
        create or replace TABLE T (
        \t"primary key (X)" NUMBER(38,0) COMMENT 'not the primary key (Y)',
        \tconstraint PK primary key (B$1, "a), ""b""\") rely
        );""";

        assertThat(Definition.of(ddl).primaryKey()).containsExactly("B$1", "a), \"b\"");
        assertThat(Definition.of("create or replace view V as select 1 -- primary key (ID)")
                        .primaryKey())
                .isEmpty();
    }
}
