package dev.loadproof.configuration;

import java.util.Set;
import java.util.regex.Pattern;

/** The vocabulary of {@link SqlGuard}, across DuckDB, PostgreSQL, MariaDB and Snowflake. */
final class SqlWords {
    /** These write, lock, draw from a sequence, or read a table without naming it after FROM. */
    static final Set<String> NEVER = words("""
            table values pivot unpivot pivot_wider pivot_longer describe show summarize explain lateral apply straight_join
            into insert update delete merge call procedure create drop alter grant revoke exec execute waitfor lock nextval""");

    static final Set<String> ONLY_IN_A_QUERY = words("select join union except intersect");

    /** Their arguments are separated by words, as in extract(year FROM day). */
    static final Set<String> WORDY_CALLS = words("extract substring trim position");

    private static final Set<String> SYNTAX = words("""
            and or not in between like ilike rlike regexp to when then else case is from as any all distinct zone interval
            select join on using where by having qualify union except intersect over filter group exists exclude rename""");

    private static final Set<String> TYPES = words("""
            decimal numeric number float varchar nvarchar char character varying binary varbinary
            timestamp timestamptz timestamp_ntz timestamp_ltz timestamp_tz datetime time date""");

    /** Each depends on its arguments alone, or on the clock. */
    private static final Set<String> FUNCTIONS = words("""
            cast try_cast convert coalesce nullif ifnull nvl nvl2 if iff decode greatest least zeroifnull nullifzero equal_null
            abs ceil ceiling floor round trunc truncate mod div0 sign power pow sqrt exp ln log log10 isnan isfinite
            lower upper lcase ucase initcap trim ltrim rtrim btrim length len char_length character_length octet_length
            substr substring substring_index left right lpad rpad reverse replace translate concat concat_ws position strpos
            instr locate charindex starts_with startswith ends_with endswith contains split split_part string_split
            ascii chr unicode strip_accents nfc_normalize normalize md5 sha1 sha2 sha256 hash hex unhex to_hex encode
            regexp_replace regexp_matches regexp_like regexp_extract regexp_substr regexp_full_match
            extract date_part date_trunc datediff date_diff dateadd date_add date_sub timestampadd timestampdiff last_day
            year quarter month week day dayofweek dayofmonth dayofyear hour minute second now current_date current_timestamp
            epoch epoch_ms make_date make_timestamp timezone convert_timezone convert_tz from_unixtime unix_timestamp
            strftime strptime try_strptime date_format str_to_date
            to_date to_time to_char to_varchar to_number to_decimal to_double to_boolean to_timestamp to_timestamp_ntz
            to_timestamp_ltz to_timestamp_tz try_to_date try_to_time try_to_number try_to_decimal try_to_double
            try_to_boolean try_to_timestamp try_to_timestamp_ntz try_to_timestamp_tz
            json to_json to_jsonb parse_json try_parse_json to_variant strip_null_value st_aswkt get get_path json_value json_query
            json_unquote json_valid json_type json_typeof jsonb_typeof json_extract json_extract_string json_extract_path
            json_extract_path_text jsonb_extract_path jsonb_extract_path_text json_array_length jsonb_array_length json_length
            struct_extract list_extract list_sort list_contains array_length array_size array_to_string array_sort cardinality
            count count_if countif sum avg min max median stddev stddev_pop stddev_samp variance var_pop var_samp corr
            bool_and bool_or any_value approx_count_distinct percentile_cont percentile_disc quantile_cont quantile_disc
            arg_min arg_max min_by max_by string_agg listagg
            row_number rank dense_rank lag lead first_value last_value""");

    /** DuckDB reads the file a.csv for a table that it does not have, even without quotes. */
    static final Set<String> FILE_ENDINGS = words(
            "csv tsv parquet json jsonl ndjson gz zst db ddb duckdb sqlite xlsx avro arrow arrows shp gpkg fgb vortex");

    /** Catalogs show passwords, settings, files and samples of every table; our own schema holds staged rows. */
    static final Pattern SYSTEM_NAME = Pattern.compile(
            "(pg|duckdb|sqlite|pragma)_.*|information_schema|performance_schema|account_usage|mysql|sys|_loadproof.*");

    /** A cast to one of these looks the value up in PostgreSQL's catalog. */
    static final Pattern CATALOG_TYPE = Pattern.compile(
            "\"?_?(reg(class|collation|config|dictionary|namespace|oper|operator|proc|procedure|role|type)|aclitem)\"?");

    private SqlWords() {}

    static boolean isSyntax(String word) {
        return SYNTAX.contains(word);
    }

    static boolean mayBeCalled(String word) {
        return isSyntax(word) || TYPES.contains(word) || FUNCTIONS.contains(word);
    }

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+", -1));
    }
}
