package dev.loadproof.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.option.CsvOptions.DateOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DateTextTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2025/4/3                      | MDY | 2025-04-03                | true
            03/04/2025                    | DMY | 2025-04-03                | true
            03/04/2025                    | MDY | 2025-03-04                | true
            3.4.68                        | DMY | 2068-04-03                | false
            3.4.69                        | DMY | 1969-04-03                | false
            20250403                      | MDY | 2025-04-03                | false
            03-APR-2025                   | MDY | 2025-04-03                | true
            Thursday, April 3rd, 2025     | DMY | 2025-04-03                | true
            3 Sept. 2025 12:05 am         | DMY | 2025-09-03 00:05:00       | true
            2025-04-03T10:30:00,500 UTC   | DMY | 2025-04-03 10:30:00.5Z    | true
            4/3/2025 1:30:00 PM +0530     | MDY | 2025-04-03 13:30:00+05:30 | true
            9:05                          | DMY | 09:05:00                  | false""")
    void readsDatesAsPeopleWriteThem(String text, DateOrder order, String iso, boolean isSure) {
        assertThat(DateText.parse(text, order))
                .extracting(DateText::iso, DateText::isSure)
                .containsExactly(iso, isSure);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "29/02/2025",
                "04/13/2025",
                "3/4-2025",
                "0000-01-01",
                "3 Foo 2025",
                "13:00 pm",
                "10:30Z",
                "2025-04-03 24:00",
                "2025-04-03 10:00:00.1234567891"
            })
    void refusesWhatDoesNotExistOrWouldLoseDigits(String text) {
        assertThat(DateText.parse(text, DateOrder.DMY)).isNull();
    }
}
