package rigbay.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rigbay.core.model.Inventories.engine;
import static rigbay.core.model.Inventories.gpu;
import static rigbay.core.model.Inventories.request;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rigbay.api.Endpoint;
import rigbay.api.Request;
import rigbay.core.model.Inventories;
import rigbay.core.model.Inventory;
import rigbay.core.model.LeasableDevice;

class CandidatesTest {
  private static final Inventory ENGINES =
      Inventories.of(engine("big block", 400, 4), engine("two-stroke", 200, 2));

  private static List<String> pick(Inventory inventory, String... needs) {
    return Inventories.names(
        new Candidates(request(needs), inventory).pick(leasable -> true).orElseThrow());
  }

  private static String refusal(Inventory inventory, Request request) {
    var fit = new Candidates(request, inventory);
    assertThat(fit.pick(leasable -> true)).isEmpty();
    return fit.refusal(leasable -> Optional.empty());
  }

  @Test
  void discreteGoesBeforeIntegratedAndThenTheSmallest() {
    LeasableDevice integrated =
        Inventories.leasable("igpu", "gpu", true, Map.of("mem", BigDecimal.TEN), List.of("igpu"));
    Inventory inventory =
        Inventories.of(integrated, gpu("unknown", null), gpu("large", "24G"), gpu("small", "8G"));
    assertThat(pick(inventory, "gpu:4")).containsExactly("small", "large", "unknown", "igpu");
    assertThat(pick(inventory, "gpu,mem>=9G")).containsExactly("large");
  }

  @Test
  void aTypeWithoutMemoryGoesByItsResourcesInOrder() {
    assertThat(pick(ENGINES, "engine:1,cylinders>=2")).containsExactly("two-stroke");
    assertThat(pick(ENGINES, "engine,horsepower>=300")).containsExactly("big block");
    assertThat(refusal(ENGINES, request("engine:3")))
        .contains("engine:3", "big block: fits, but too few do");
  }

  @Test
  void anEasyNeedDoesNotTakeTheOnlyDeviceOfAHardOne() {
    assertThat(pick(Inventories.of(gpu("large", "24G"), gpu("small", "8G")), "gpu", "gpu,mem<=8G"))
        .containsExactly("large", "small");
  }

  @Test
  void unknownMemoryFitsNoConditionOnMemory() {
    Inventory inventory = Inventories.of(gpu("shy", null));
    assertThat(refusal(inventory, request("gpu,mem>=0"))).contains("shy: mem is unknown");
    assertThat(refusal(inventory, request("gpu,mem<=1G"))).contains("shy: mem is unknown");
    assertThat(pick(inventory, "gpu")).containsExactly("shy");
  }

  @Test
  void aCardSoldAs24GigabytesFits24GButNot24GiB() {
    Inventory inventory = Inventories.of(gpu("rtx", "24219MiB"));
    assertThat(pick(inventory, "gpu,mem>=24G")).containsExactly("rtx");
    assertThat(refusal(inventory, request("gpu,mem>=24GiB")))
        .contains("25395462144 bytes", "25769803776 bytes");
  }

  @Test
  void identitiesAndVendorsMatchHoweverTheyAreSpelled() {
    assertThat(
            pick(Inventories.of(gpu("a", "8G")), "gpu,pci=00000000:0A:00.0,vendor=nvidia,name=a"))
        .containsExactly("a");
  }

  @Test
  void aRefusalNamesTheLackingTagOrType() {
    assertThat(refusal(ENGINES, request("engine").tagged("houdini_ocl")))
        .contains("two-stroke: has no tag houdini_ocl");
    assertThat(refusal(ENGINES, request("gpus")))
        .contains("there is no type \"gpus\"; the types are: engine, gpu");
    assertThat(refusal(ENGINES, request("gpu")))
        .contains("no gpu is offered here; there are devices of type engine");
  }

  @Test
  void aRequestForNoDeviceGetsNone() {
    assertThat(pick(Inventories.of(gpu("a", "8G")), "gpu:0")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "gpu,memm>=4G|has no memm; it has cuda_cc, mem",
        "gpu,mem>=lots|is not a size",
        "gpu,name>=a|has no order",
        "gpu,uuid=7|not a uuid",
        "engine,cylinders=2.5|not a whole number"
      })
  void aSenselessConditionIsBadUsage(String need, String message) {
    assertThatThrownBy(() -> new Candidates(request(need), ENGINES))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void anIntegratedCardStandsInOnlyIfAllowedOrNoDiscreteOneIsInService() {
    LeasableDevice integrated =
        Inventories.leasable("igpu", "gpu", true, Map.of(), List.of("igpu"));
    Inventory inventory = Inventories.of(integrated, gpu("rtx", "24G"));
    Predicate<LeasableDevice> onlyIntegrated = leasable -> leasable.device().integrated();

    assertThat(new Candidates(request("gpu"), inventory).pick(onlyIntegrated, leasable -> true))
        .isEmpty();
    assertThat(new Candidates(request("gpu"), inventory).pick(onlyIntegrated, onlyIntegrated))
        .isPresent();
    for (String need : List.of("gpu,integrated=any", "gpu,integrated=true", "gpu,name=igpu")) {
      assertThat(new Candidates(request(need), inventory).pick(onlyIntegrated, leasable -> true))
          .as(need)
          .isPresent();
    }
    assertThat(pick(inventory, "gpu:1..2,integrated=false")).containsExactly("rtx");
  }

  @Test
  void aCardThatLeavesItsDriversListIsWaitedForUntilItStaysAway() {
    LeasableDevice integrated =
        Inventories.leasable("igpu", "gpu", true, Map.of(), List.of("igpu"));
    LeasableDevice rtx = gpu("rtx", "24G");
    rtx =
        rtx.with(
            rtx.device().withEndpoints(List.of(new Endpoint("cuda", "cuda", "CUDA", 0, Map.of()))));

    Candidates soon =
        new Candidates(request("gpu"), Inventories.of(integrated, rtx))
            .in(after(0, integrated))
            .in(after(50, integrated));

    assertThat(soon.pick(any -> true, any -> true)).isEmpty();
    assertThat(soon.pick(any -> true)).contains(List.of(rtx));
    assertThat(soon.in(after(100, integrated, rtx)).pick(any -> true, any -> true))
        .contains(List.of(rtx));
    assertThat(soon.in(after(150, integrated)).pick(any -> true, any -> true))
        .contains(List.of(integrated));
  }

  @Test
  void aShareIsNotTakenForGoneWhileItsCardIsListed() {
    LeasableDevice card = Inventories.listed("rtx", "cuda");
    Inventory whole = after(50, card);
    var shared =
        new Inventory(
            whole.requester(),
            whole.types(),
            List.of(card.share(1)),
            whole.hardware(),
            whole.config(),
            whole.view(),
            List.of(),
            Map.of(),
            Map.of(),
            List.of());
    var waiting = new Candidates(request("gpu:all"), shared);

    assertThat(waiting.in(shared).pick(any -> true, any -> true)).contains(shared.devices());
    assertThat(waiting.in(after(50)).isAbsent(card.share(1))).isTrue();
  }

  private static Inventory after(int seconds, LeasableDevice... listed) {
    return Inventories.of(Optional.empty(), Instant.ofEpochSecond(seconds), listed);
  }
}
