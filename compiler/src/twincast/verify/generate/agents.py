"""Drafts an agent's run: the model's calls, the tools' replies, the answers and their grades."""

from __future__ import annotations

from dataclasses import replace

from twincast_runtime.host import parse_written
from twincast_runtime.spec import Agent, Criterion, ReportFlow, Tool, code_of, models_of
from twincast_runtime.values.corpus import WholeIndex, search_corpus
from twincast_runtime.values.json import Json, canonical
from twincast_runtime.values.template import ABSENT, as_text, follow
from twincast_runtime.values.work import finish

from ...freeze.regex.escaping import as_pattern
from . import replies
from .constraints import ScopeConstraints
from .drafts import Draft, Drafter, as_message, corpus_of
from .files import may_return_a_file, returning_a_file, takes_a_file
from .guesses import Guesser
from .nesting import NestedWorkflow
from .plans import MOST_CALLS, Plan, PlannedCall
from .replies import Keys
from .sampler import Constraint, Rank
from .schemas import having, matching
from .targets import Target

_SOURCE = "guides/출처.md"
_UNRENDERABLE = {"const": 1e21}
_NO_SUCH_TOOL: Keys = {"call": {"no such tool": {}}}
_BEYOND_ANY_BUDGET = {"input_tokens": 10**12, "output_tokens": 10**12}


def draft_agent(drafter: Drafter, nested: NestedWorkflow, agent: Agent, plan: Plan) -> Draft:
    return _AgentDraft(drafter, nested, agent, plan).draft()


class _AgentDraft:
    """Builds the script of one agent's run from a plan, turn by turn."""

    def __init__(self, drafter: Drafter, nested: NestedWorkflow, agent: Agent, plan: Plan) -> None:
        self._drafter = drafter
        self._sampler = drafter.sampler
        self._nested = nested
        self._agent = agent
        self._plan = plan
        self._tools = {tool["name"]: tool for tool in nested.workflow["tools"]}
        self._turns: list[Keys] = []
        self._grades: list[Keys] = []
        self._entries: dict[str, list[Keys]] = {}
        self._sources: dict[str, str] = {}
        self._input = [*plan.input, self._sampler.declared(nested.workflow["input_schema"])]

    def draft(self) -> Draft:
        flow = self._agent["report"]
        self._search_for_tools()
        for call in self._calls_in_order():
            # A model that calls the renderer is refused. Only a report reaches it.
            if flow and call.tool["name"] == flow["renderer"]["tool"] and not call.arguments:
                self._report(flow, call)
            else:
                self._call(call)
        if flow and self._plan.stop == "tool_error":
            self._ask_for_report(flow)
        self._finish()
        self._fall_back("model", self._turns)
        self._fall_back("judge", self._grades)
        turns = self._turns
        if self._agent["model"]["delivery"]["retry_waits"]:
            turns = [replies.sometimes_retried(self._sampler, turn) for turn in turns]
        return Draft({"model": turns, "judge": self._grades, "tools": self._entries}, self._input)

    def _calls_in_order(self) -> list[PlannedCall]:
        """Those that end the run come last, and their result is then the output."""
        calls, output = list(self._plan.calls), self._plan.output
        ending = [tool for tool in self._tools.values() if tool["ends_run"]]
        if output and ending and not self._plan.failing and self._sampler.random.random() < 0.25:
            calls.append(PlannedCall(self._sampler.random.choice(ending)))
        last = [replace(each, result=each.result + output) for each in calls if each.tool in ending]
        return [call for call in calls if call.tool not in ending] + last

    def _ask_for_report(self, flow: ReportFlow) -> None:
        shape = self._sampler.adopt(self._nested.workflow["input_schema"])
        request = self._sampler.somewhere(shape, matching(flow["rewriting"]["trigger"]))
        self._input.append(Constraint(Rank.NEEDED, request))

    def _report(self, flow: ReportFlow, rendering: PlannedCall) -> None:
        """Scripts a report's rows and page. Its question and title are left to the responder."""
        self._ask_for_report(flow)
        choose, at_path = self._sampler.random.choice, ScopeConstraints(self._sampler).at_path
        cell = _UNRENDERABLE if rendering.fails else True
        row = having(choose(flow["rows"]["columns"] or ["on_time"]), cell)
        rows = at_path(
            choose(flow["rows"]["places"]), {"type": "array", "minItems": 1, "items": row}
        )
        self._call(
            PlannedCall(
                self._tools[choose(flow["rows"]["sources"])], result=[Constraint(Rank.TARGET, rows)]
            )
        )
        page = Constraint(Rank.NEEDED, at_path(choose(flow["renderer"]["places"]), matching("<p>")))
        rendered = self._drafter.call(
            self._nested, replace(rendering, result=[*rendering.result, page])
        )
        self._entries.setdefault(rendering.tool["name"], []).append(rendered.script)

    def _search_for_tools(self) -> None:
        finder = self._agent["finder"]
        for call in self._plan.calls[:1] if finder else []:
            query = {"const": f"{call.tool['name']} {call.tool['description']}"}
            self._call(
                PlannedCall(
                    self._tools[str(finder)], [Constraint(Rank.TARGET, having("query", query))]
                )
            )

    def _finish(self) -> None:
        plan, judge = self._plan, self._agent["judge"]
        limits = self._nested.workflow["limits"]
        if plan.stop == "model_error":
            self._turns.append(self._total_failure("model"))
        elif plan.stop == "max_iterations":
            self._turns += [_NO_SUCH_TOOL] * min(limits["iterations"] or 0, MOST_CALLS)
        elif plan.stop == "budget_exceeded":
            self._overspend(limits["tool_calls"])
        elif plan.stop == "invalid_output":
            for _ in range(self._agent["repair"]["attempts"] + 1):
                self._answer([])
        elif plan.stop == "judge_error":
            failure = self._total_failure("judge")
            self._grades.append(self._sampler.random.choice([failure, {"scores": {}}]))
            self._answer([])
        elif plan.stop == "criteria_unmet" and judge:
            for _ in range(judge["retries"] + 1):
                self._answer(plan.failing)
        else:
            if plan.failing:
                self._answer(plan.failing)
            self._answer([])

    def _fall_back(self, role: str, said: list[Keys]) -> None:
        """Has one of the replies come from the planned fallback, after those before it failed."""
        answered = [index for index, reply in enumerate(said) if "fallback" not in reply]
        if role in self._plan.fallbacks and answered:
            index = self._sampler.random.choice(answered)
            first, *others = self._failures(self._plan.fallbacks[role])
            said[index] = {**first, "fallback": [*others, said[index]]}

    def _total_failure(self, role: str) -> Keys:
        """A reply in which the role's model fails, and so does each of its fallbacks."""
        count = sum(use.role == role for use in models_of(self._nested.workflow))
        first, *others = self._failures(max(count, 1))
        return {**first, "fallback": others} if others else first

    def _failures(self, count: int) -> list[Keys]:
        return [replies.model_failure(self._sampler, self._nested.spec) for _ in range(count)]

    def _overspend(self, most_calls: int | None) -> None:
        """Scripts turns that pass the limits on tokens, cost and calls.

        A batch that does not fit is refused whole, so its calls need no replies. Handoffs run
        one at a time, and the first to succeed would end the run.
        """
        self._turns.append({**_NO_SUCH_TOOL, "usage": _BEYOND_ANY_BUDGET})
        if most_calls is not None and most_calls < MOST_CALLS and self._tools:
            tools = list(self._tools.values())
            plain = [tool for tool in tools if not tool["ends_run"]]
            tool = self._sampler.random.choice(plain or tools)
            self._call(PlannedCall(tool, fails=tool["ends_run"], times=most_calls + 1))

    def _call(self, call: PlannedCall, waiting: tuple[str, ...] = ()) -> None:
        name = call.tool["name"]
        waiting = (*waiting, name)
        # A model node may lack such a tool, which the graph then calls.
        for earlier in [] if call.early else self._nested.prerequisites(call.tool):
            if earlier in self._tools and earlier not in (*self._entries, *waiting):
                self._call(PlannedCall(self._tools[earlier]), waiting)
        if takes_a_file(call.tool) and "files" not in self._nested.spec:
            self._fetch_a_file(waiting)
        calls: list[Keys] = []
        for _ in range(call.times):
            draft = self._drafter.call(self._nested, call)
            arguments = self._sampler.value(draft.needs)
            self._entries.setdefault(name, []).append(draft.script)
            self._input += as_message(self._sampler, self._nested, draft.message)
            self._note_source(call.tool, arguments)
            # A scenario sends a string as it is, so that arguments can be broken JSON.
            sent = canonical(arguments) if isinstance(arguments, str | None) else arguments
            calls.append(calls[0] if calls and call.identical else {name: sent})
        self._say_calls(calls)

    def _fetch_a_file(self, waiting: tuple[str, ...]) -> None:
        """Has a tool return the file that a later call names, in a turn of its own."""
        sources = [
            tool
            for name, tool in self._tools.items()
            if may_return_a_file(tool) and name not in waiting
            if not (tool["ends_run"] or takes_a_file(tool))
        ]
        if sources:
            tool = self._sampler.random.choice(sources)
            result = [Constraint(Rank.NEEDED, returning_a_file(tool))]
            self._call(PlannedCall(tool, result=result), waiting)
            # No call joins a turn that has text.
            self._turns[-1]["say"] = self._sampler.text()

    def _say_calls(self, calls: list[Keys]) -> None:
        """Has the model make the calls, in a new turn or sometimes in the last one.

        Calls are settled in order within a turn, so joining the last one changes little.
        """
        last = self._turns[-1] if self._turns else {}
        guards = self._nested.guarded_by.workflow["guards"]
        is_ordered = any(guard["kind"] == "only_after" for guard in guards)
        if last.keys() == {"call"} and not is_ordered and self._sampler.random.random() < 0.5:
            last["call"] += calls
        else:
            self._turns.append({"call": calls})

    def _note_source(self, tool: Tool, arguments: Json) -> None:
        if corpus := corpus_of(self._nested, tool):
            query = as_text(follow(arguments, ["query"]))
            for hit in finish(search_corpus(WholeIndex(corpus), query, 1)):
                self._sources[tool["name"]] = as_text(follow(hit, ["source"]))

    def _answer(self, failing: list[str]) -> None:
        workflow, judge = self._nested.workflow, self._agent["judge"]
        checks = [(each, each["name"] not in failing) for each in self._nested.criteria]
        constraints = list(self._plan.output)
        for criterion, passes in checks:
            if passes:
                constraints += self._meet(criterion)
        constraints += self._for_code(checks)
        self._turns.append(replies.answer(self._sampler, workflow, constraints, checks))
        is_refused = any(
            each["required"] and each["kind"] != "rubric" for each, passes in checks if not passes
        )
        if judge and judge["grader"] and not is_refused:
            self._grades.append(replies.grades(self._sampler, judge, failing))

    def _for_code(self, checks: list[tuple[Criterion, bool]]) -> list[Constraint]:
        """What may get the wanted verdicts from code: an earlier answer, or else a guess."""
        coded = [(each, code, passes) for each, passes in checks if (code := code_of(each))]
        if not coded:
            return []
        nested, sampler = self._nested, self._sampler
        failing = [(each, code, passes) for each, code, passes in coded if not passes]
        verdicts = [
            Target("criteria", nested.qualified(each["name"]), "passed") for each, *_ in coded
        ]
        said = None if failing else self._drafter.precedents.answer(nested.path, verdicts)
        if said is not None:
            is_text = nested.workflow["output_kind"] == "text"
            answer = said if is_text else finish(parse_written(said))
            return [] if answer is ABSENT else [Constraint(Rank.LIKELY, {"const": answer})]
        guessers = [Guesser(sampler, code, []) for _, code, _ in failing or coded]
        self._input.append(sampler.random.choice(guessers).text())
        return [guesser.text() for guesser in guessers if not sampler.is_odd()]

    def _meet(self, criterion: Criterion) -> list[Constraint]:
        """Makes the calls that a criterion asks for, and returns its constraints on the answer."""
        if criterion["kind"] == "used_tool" and criterion["tool"] not in self._entries:
            self._call(PlannedCall(self._tools[criterion["tool"]]))
        if criterion["kind"] != "cites":
            return []
        cited = [self._tools[name] for name in criterion["tools"]]
        tool = self._sampler.random.choice(
            [each for each in cited if not each["ends_run"]] or cited
        )
        if tool["name"] not in self._sources:
            hits = {"type": "array", "items": having("source", {"const": _SOURCE})}
            self._call(PlannedCall(tool, result=[Constraint(Rank.NEEDED, hits)]))
        source = matching(as_pattern(self._sources.setdefault(tool["name"], _SOURCE)))
        shape = self._sampler.adopt(self._nested.workflow["output_schema"])
        return [Constraint(Rank.NEEDED, self._sampler.somewhere(shape, source))]
