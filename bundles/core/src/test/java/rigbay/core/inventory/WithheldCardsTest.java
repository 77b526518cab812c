package rigbay.core.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rigbay.core.model.FakeCard;
import rigbay.core.model.FakeDrivers;
import rigbay.core.model.FakeWorker;

/** However a config is written, the cards that it leaves out are not offered. */
class WithheldCardsTest {
  private static final FakeCard WITHHELD = FakeCard.amd(1);
  private static final FakeCard MEANT = FakeCard.amd(2);
  private static final String BODY = "\npci = '02:00.0'\n";

  private final FakeDrivers drivers = new FakeDrivers();
  private final FakeWorker worker = new FakeWorker(drivers);

  @BeforeEach
  void install() {
    drivers.openCl(WITHHELD, MEANT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[Devices.GPU.x]", "[devices.GPU.x]"})
  void aTableInAnotherLetterCaseIsReadAsMeant(String header) {
    worker.config(header + BODY).start("gpu:1..2").assertLandsOn(MEANT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"[device.gpu.x]", "[devices.gpus.x]", "[devices.radeon.x]", "[devs.x]", "[gpu1]"})
  void aNameThatIsNearlyRightIsAMistakeOnItsLine(String header) {
    InventoryBuilder builder = worker.config("\n" + header + BODY).builder();

    assertThat(builder.hasMistakes()).isTrue();
    assertThat(String.join("\n", builder.findings()))
        .contains("worker.toml:2:")
        .containsPattern("did you mean|nothing defines the type");
  }

  @Test
  void rocminfosIdTiesItsCard() {
    worker.config("[devices.gpu.x]\nuuid = '" + MEANT.maskId() + "'\n");

    worker.start("gpu:1..2").assertLandsOn(MEANT);
  }

  @Test
  void devicesInConfigDBesideANamedFileAreRead(@TempDir Path folder) throws IOException {
    worker.config(fileWithDeviceInConfigD(folder)).start("gpu:1..2").assertLandsOn(MEANT);
  }

  @Test
  void devicesInConfigDBesideTheTargetOfALinkAreRead(@TempDir Path folder) throws IOException {
    Path target = fileWithDeviceInConfigD(folder.resolve("lifeblood"));
    worker.config(Files.createSymbolicLink(folder.resolve("worker.toml"), target));

    worker.start("gpu:1..2").assertLandsOn(MEANT);
  }

  private static Path fileWithDeviceInConfigD(Path folder) throws IOException {
    Path dropIns = Files.createDirectories(folder.resolve("config.d"));
    Files.writeString(dropIns.resolve("devices.toml"), "[devices.gpu.x]" + BODY);
    return Files.writeString(folder.resolve("config.toml"), "[worker]\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'pci=01:00.0'",
        "['integrated=true', ' pci != 0000:02:00.0 ']",
        "['vendor=AMD, pci=01:00.0']"
      })
  void anExclusionWithholdsWhatItNamesAndOffersTheRest(String value) {
    worker.config("[rigbay]\nexclude = " + value).start("gpu:all").assertLandsOn(MEANT);
    assertThat(worker.refusal("gpu:2")).contains("1 gpu hidden: exclude has", "worker.toml:2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"name=gpu0", "vendor=AMD, name != gpu1"})
  void anExclusionByANameThatAMaskWouldMoveIsAMistake(String rule) {
    InventoryBuilder builder = worker.config("[rigbay]\nexclude = '" + rule + "'").builder();

    assertThat(builder.hasMistakes()).isTrue();
    assertThat(String.join("\n", builder.findings())).contains("worker.toml:2:", "pci= or uuid=");
  }

  @Test
  void anExclusionMayNameADeclaredCard() {
    String cards = "[devices.gpu.gpu0]\npci = '01:00.0'\n[devices.gpu.gpu1]" + BODY;

    worker.config(cards + "[rigbay]\nexclude = 'name=gpu0'").start("gpu:all").assertLandsOn(MEANT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[rigbay]\nexclude = ['gpu0']",
        "[rigbay]\nexclude = ['pcie=01:00.0']",
        "[rigbay]\nexclude = ['pci=left']",
        "\nexclude = ['pci=01:00.0']"
      })
  void anExclusionThatCouldWithholdNothingIsAMistakeOnItsLine(String text) {
    InventoryBuilder builder = worker.config(text).builder();
    assertThat(builder.hasMistakes()).isTrue();
    assertThat(builder.findings()).singleElement().asString().contains("worker.toml:2:");
  }

  @Test
  void aModelMatchesByAnyPartOfItsName() {
    String model = worker.devices().get(0).model().orElseThrow();
    worker
        .start(
            "gpu,name=gpu1,model="
                + model.substring(1).toUpperCase(Locale.ROOT).replaceAll("\\d", ""))
        .assertLandsOn(MEANT);
    assertThat(worker.refusal("gpu,name=gpu0,model!=" + model)).contains("model is " + model);
  }
}
