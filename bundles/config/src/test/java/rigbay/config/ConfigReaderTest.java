package rigbay.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rigbay.spi.Resource;
import rigbay.spi.config.Config;
import rigbay.spi.config.Config.Declaration;

class ConfigReaderTest {
  private static final String CLEAN =
      """
      [devices.gpu."左 card".resources]
      mem = "24G"
      [devices.gpu."左 card".tags]
      slot = 0
      """;

  @Test
  void aByteOrderMarkAndWindowsLineEndsChangeNothing() {
    assertThat(read("\uFEFF" + CLEAN.replace("\n", "\r\n"))).isEqualTo(read(CLEAN));
    assertThat(read(CLEAN).devices().get(0).tags().get("slot"))
        .isEqualTo(new Config.Value("0", new Config.Line("f", 4)));
  }

  @Test
  void noBreakSpacesInNamesAndValuesAreSpaces() {
    assertThat(read(CLEAN.replace("左 card", "左\u00a0card\u00a0").replace("24G", "\u202f24G")))
        .isEqualTo(read(CLEAN));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "devices.gpu.'左 card'.resources.mem = ' 24G '\ndevices.gpu.'左 card'.tags.slot = '0'",
        "[devices]\ngpu = { '左 card' = { resources = { mem = '24G' }, tags = { slot = 0 } } }",
        "[core]\nserver_port = 1384\n[[other]]\n[resources]\ncpu_count = 8\n" + CLEAN
      })
  void dottedKeysInlineTablesAndOthersTablesReadAlike(String text) {
    Config config = read(text);

    assertThat(config.mistakes()).isEmpty();
    Declaration device = config.devices().get(0);
    assertThat(device.name()).isEqualTo("左 card");
    assertThat(device.resources().get("mem").text()).isEqualTo("24G");
    assertThat(device.tags().get("slot").text()).isEqualTo("0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {"[]; []; a=1; p", "'b=2'; ['q', 'p']; a=1 b=2; p q"})
  void aLaterFileTakesNoExclusionAndNoRequiredPluginAway(
      String exclude, String require, String excluded, String required) {
    String text = "[rigbay]\nexclude = %s\nrequire_plugins = %s";
    Config config =
        ConfigReader.read(
            List.of(
                file("site", text.formatted("['a=1']", "['p']")),
                file("user", text.formatted(exclude, require))),
            List.of());

    assertThat(config.mistakes()).isEmpty();
    assertThat(config.exclusions())
        .extracting(Config.Value::text)
        .containsExactly(excluded.split(" "));
    assertThat(config.requiredPlugins()).containsExactly(required.split(" "));
  }

  @Test
  void aLaterFileOverridesKeyByKey() {
    Config config =
        ConfigReader.read(
            List.of(file("site", CLEAN), file("user", "devices.gpu.'左 card'.resources.mem = 24e9")),
            List.of());

    Declaration device = config.devices().get(0);
    assertThat(device.resources().get("mem"))
        .isEqualTo(new Config.Value("24000000000", new Config.Line("user", 1)));
    assertThat(device.tags().get("slot").line().file()).isEqualTo("site");
  }

  @Test
  void typesKeepTheOrderAndDefaultsOfTheirResources() {
    Config config =
        read(
            """
            [device_type_definitions.node]
            ram = { type = "Memory", default = "2KiB", label = "RAM", description = "a\\nb" }
            cores.type = "cpu"
            age.type = " INT "
            """);

    assertThat(config.mistakes()).isEmpty();
    assertThat(config.types().get(0).resources())
        .containsExactly(
            new Resource("ram", Resource.Kind.SIZE, Optional.of(BigDecimal.valueOf(2048))),
            Resource.of("cores", Resource.Kind.NUMBER),
            Resource.of("age", Resource.Kind.INTEGER));
  }

  @Test
  void theOperatorsChoicesAreRead() {
    Config config =
        read(
            """
            [rigbay]
            prefer_plugins = ["studio.tags", "rigbay.tags.houdini"]
            ignore_leftovers = "hserver"
            quirks = { one-lock = true, studio.slow = false }
            """);

    assertThat(config.preferredPlugins()).containsExactly("studio.tags", "rigbay.tags.houdini");
    assertThat(config.ignoredLeftovers()).containsExactly("hserver");
    assertThat(config.quirks()).isEqualTo(Map.of("one-lock", true, "studio.slow", false));
  }

  @ParameterizedTest
  @CsvSource({
    "pci, 0A:00.0, 0000:0a:00.0",
    "pci, 00000000:0A:00.0, 0000:0a:00.0",
    "pci, 10000:0a:00.0, 10000:0a:00.0",
    "uuid, GPU-5E1C0A52-0000-4000-8000-000000000001, 5e1c0a52-0000-4000-8000-000000000001",
    "uuid, 5e1c0a52000040008000000000000001, 5e1c0a52-0000-4000-8000-000000000001"
  })
  void identitiesAreReadAsOtherToolsPrintThem(String key, String written, String meant) {
    Declaration device = read("devices.gpu.a." + key + " = '" + written + "'").devices().get(0);

    assertThat(device.pci().or(device::uuid).orElseThrow().text()).isEqualTo(meant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "devices = 3 | must be a table",
        "[[devices.gpu]] | single brackets",
        "devices.gpu.a.pci = 1 | not a PCI address",
        "devices.gpu.a.uuid = 'GPU-5e1c' | not a UUID",
        "devices.gpu.a.tags.x = [1, 2] | one string or number",
        "devices.gpu.a.tags.x = \"a\\u0000\" | control character",
        "devices.gpu.\"a\\nb\" = {} | control character",
        "devices.gpu.''.tags.x = 1 | cannot be empty",
        "devices.gpu.resources.mem = '4G' | has no name",
        "device_type_definitions.t.x = 'int' | needs x.type",
        "device_type_definitions.t.x = { type = 'int', default = 1.5 } | not a whole number",
        "device_type_definitions.'a:b' = {} | no request can name it",
        "rigbay.quirk.x = true | does not belong here",
        "rigbay.quirks.x = 'on' | true or false",
        "rigbay.resolvers.x.separator = ',' | needs variable",
        "rigbay.resolvers.x.variable = 'A=B' | letters, digits"
      })
  void aWrongShapeIsRefusedWithItsLine(String line, String says) {
    assertThat(mistakes("\n" + line)).singleElement().asString().startsWith("f:2: ").contains(says);
  }

  @Test
  void anotherEncodingIsRefusedAndNotMisread(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("f");
    Files.writeString(file, "\n[devices.gpu.'größer']", ISO_8859_1);
    assertThat(mistakes(file)).singleElement().asString().contains(":2: this is not UTF-8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileFromNotepadOrPowerShellReadsAsAPlainOne(String encoding, @TempDir Path folder)
      throws IOException {
    String text = "[devices.gpu.'größer 日本']\r\n";
    Path file = Files.writeString(folder.resolve("f"), "\uFEFF" + text, Charset.forName(encoding));
    assertThat(FileText.of(file.toString()).text()).isEqualTo(text);
  }

  @Test
  void pastALimitAFileIsRefused(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("f"), "#".repeat(FileText.MAX_BYTES + 1));
    assertThat(mistakes(file)).singleElement().asString().contains("limit of 1 MiB");

    assertThat(mistakes(devices(DeviceTables.MAX_DEVICES))).isEmpty();
    assertThat(mistakes(devices(DeviceTables.MAX_DEVICES + 1)))
        .containsExactly("f:1025: this is past the limit of 1024 devices");

    String tags = "[devices.gpu.a.tags]\n" + devices(257).replaceAll("\\[.*\\.(.*)]", "$1 = 1");
    assertThat(mistakes(tags))
        .singleElement()
        .asString()
        .startsWith("f:258: ")
        .contains("256 keys");

    int depth = 20_000;
    for (String deep :
        List.of(
            "x = " + "[".repeat(depth) + "]".repeat(depth),
            "x = " + "{a=".repeat(depth) + "1" + "}".repeat(depth),
            "x" + ".x".repeat(depth) + " = 1",
            "[x" + ".x".repeat(depth) + "]")) {
      assertThat(mistakes(deep))
          .first()
          .asString()
          .startsWith("f:1: ")
          .containsIgnoringCase("nest");
    }
  }

  private static String devices(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> "[devices.gpu.g" + i + "]\n")
        .collect(Collectors.joining());
  }

  private static List<String> mistakes(Path file) {
    return ConfigReader.read(List.of(FileText.of(file.toString())), List.of()).mistakes().stream()
        .map(Object::toString)
        .toList();
  }

  private static List<String> mistakes(String text) {
    return read(text).mistakes().stream().map(Object::toString).toList();
  }

  private static Config read(String text) {
    return ConfigReader.read(List.of(file("f", text)), List.of());
  }

  private static FileText file(String name, String text) {
    return new FileText(name, text, Optional.empty());
  }

  @Test
  void aKeyOverridesOneInAnotherLetterCaseOnlyFromALaterFile() {
    String site = "rigbay.Exclude = 'a=1'\ndevices.gpu.x.PCI = '01:00.0'\n";
    String user = "rigbay.exclude = 'b=2'\ndevices.gpu.x.pci = '02:00.0'\n";

    Config config = ConfigReader.read(List.of(file("site", site), file("user", user)), List.of());

    assertThat(config.mistakes()).isEmpty();
    assertThat(config.exclusions()).hasSize(2);
    assertThat(config.devices().get(0).pci().orElseThrow().text()).endsWith("02:00.0");
    assertThat(mistakes(site + user)).hasSize(2).allMatch(each -> each.contains("twice"));
  }

  @Test
  void tablesAndKeysAreReadInAnyLetterCase() {
    assertThat(read(CLEAN.replace("devices", "Devices").replace("tags", "TAGS")))
        .isEqualTo(read(CLEAN));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[device.gpu.x]",
        "[devcies.gpu.x]",
        "[gpu.x]",
        "[worker.devices.gpu.x]",
        "['devices.gpu.x']",
        "[device_types.pump]",
        "[rigby]",
        "ignore_leftovers = []"
      })
  void whatWasNearlyMeantForRigbayIsRefusedWithItsLine(String line) {
    assertThat(read("# A node\n" + line + "\n").mistakes())
        .singleElement()
        .asString()
        .contains("f:2", "did you mean");
  }
}
