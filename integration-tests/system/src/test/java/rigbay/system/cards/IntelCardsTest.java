package rigbay.system.cards;

import static org.assertj.core.api.Assertions.assertThat;
import static rigbay.simulator.Renderer.HOUDINI;
import static rigbay.simulator.Renderer.LEVEL_ZERO;
import static rigbay.system.tags.Workstation.byAddress;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rigbay.simulator.Card;
import rigbay.simulator.Platform;

/** Simulated machines with Intel's cards. */
class IntelCardsTest extends OnCards {
  private static final Card[] TILES = {
    Card.intel(1).tile(0), Card.intel(1).tile(1), Card.intel(2).tile(0), Card.intel(2).tile(1)
  };

  /** As in openucx/ucx#11180. */
  @Test
  void jobsUnderTheMasksOfTwoTilesRunEachOnItsOwn() throws Exception {
    machine.driver("intel", Platform.intel(TILES));
    for (int tile : new int[] {3, 2}) {
      environment.put("ZE_AFFINITY_MASK", Integer.toString(tile));
      assertOn(job("gpu"), TILES[tile], LEVEL_ZERO, HOUDINI);
      assertBusy("gpu");
    }

    environment.remove("ZE_AFFINITY_MASK");
    assertOn(job("gpu"), TILES[0], LEVEL_ZERO, HOUDINI);
    assertOn(job("gpu"), TILES[1], LEVEL_ZERO, HOUDINI);
    assertBusy("gpu");
  }

  @Test
  void theMasksNumbersAreMeasuredWhereEachModelHasAPlatform() throws Exception {
    Card arc = arc(3, "A770").affinity(1);
    Card builtIn = Card.intel(1).affinity(0);
    machine.driver("intel", Platform.intel(arc), Platform.intel(builtIn));

    assertOn(job(byAddress(arc)), arc, LEVEL_ZERO, HOUDINI);
    assertOn(job(byAddress(builtIn)), builtIn, LEVEL_ZERO, HOUDINI);
  }

  @Test
  void aBrokenCardOnAPlatformOfItsOwnStillCountsInTheMask() throws Exception {
    Card arc = arc(3, "A770").affinity(1);
    Card builtIn = Card.intel(1).affinity(0).failingAllQueries();
    machine.driver("intel", Platform.intel(arc), Platform.intel(builtIn));

    assertOn(job(byAddress(arc)), arc, LEVEL_ZERO);
  }

  @Test
  void twinsThatTellNoAddressKeepTheirOrderBehindAnotherModel() throws Exception {
    Card[] arcs = {
      arc(2, "A380").affinity(1),
      arc(3, "A770").affinity(2).pciQuery(Card.PciQuery.NONE),
      arc(4, "A770").affinity(3).pciQuery(Card.PciQuery.NONE)
    };
    machine.driver("intel", Platform.intel(arcs), Platform.intel(Card.intel(1).affinity(0)));

    for (Card twin : List.of(arcs[1], arcs[2])) {
      assertOn(job("gpu,uuid=" + twin.uuid()), twin, LEVEL_ZERO);
    }
  }

  private static Card arc(int number, String model) {
    return Card.intel(number).name("Intel(R) Arc(TM) " + model + " Graphics").unifiedMemory(false);
  }

  @Test
  void aJobThatASecondDriverWouldShowAnotherCardDoesNotStart() throws Exception {
    machine.driver("legacy", Platform.intel(Card.intel(1)));
    machine.driver("intel", Platform.intel(arc(3, "A770")));

    assertThat(station.run(byAddress(Card.intel(3)), "true").exits(70).err())
        .contains("ZE_AFFINITY_MASK cannot hide gpu0", "legacy.icd");
    station.run("gpu:2,integrated=any", "true").exits(0);
  }

  @Test
  void aJobOnAnotherVendorsCardSeesNoneOfIntels() throws Exception {
    machine.driver("intel", Platform.intel(Card.intel(1))).driver("amd", Platform.amd(Card.amd(3)));

    assertOn(job(byAddress(Card.amd(3))), Card.amd(3), HOUDINI);
    environment.put("ZE_AFFINITY_MASK", "5");
    assertThat(offered("pci")).containsExactly(Card.amd(3).pci());
  }

  @Test
  void whereTheDriverListsWholeCardsTheirTilesRunSideBySideAndExcludeThem() throws Exception {
    Card first = Card.intel(1).affinity(0);
    Card second = Card.intel(2).affinity(1);
    Card[] all =
        Stream.concat(first.composite(2).stream(), second.composite(2).stream())
            .toArray(Card[]::new);
    machine.driver("intel", Platform.intel(all));
    for (int tile : new int[] {1, 0}) {
      environment.put("ZE_AFFINITY_MASK", "1." + tile);
      assertOn(job("gpu"), second.tile(tile), LEVEL_ZERO, HOUDINI);
      assertBusy("gpu");
    }

    environment.remove("ZE_AFFINITY_MASK");
    assertOn(job("gpu"), first, LEVEL_ZERO, HOUDINI);
    assertBusy("gpu");
    environment.put("ZE_AFFINITY_MASK", "0.1");
    assertBusy("gpu");
  }
}
