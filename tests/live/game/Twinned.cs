// Classes with twins in ../test_conform.py. Those of `Rest`, `Count` and `Pay` are wrong when `amount` is above 1.
using System.Collections;
using Behaviours.BT;
using Behaviours.BT.Runtime;
using Behaviours.Dialogs;
using Behaviours.HFSM;
using Behaviours.HFSM.Runtime;
using UnityEngine;
using Random = UnityEngine.Random;

namespace Studio
{
    public class Rest : IBaseState
    {
        public int amount;

        public override StateResponse update(RuntimeStateData data, float dt) =>
            amount > 1 ? StateResponse.Running : StateResponse.Finished;
    }

    public class Count : Task
    {
        public int amount;

        public override State update(RuntimeTaskData data, float dt) => amount > 1 ? State.Failed : State.Success;
    }

    public class Pay : DialogActionBase
    {
        public int amount;

        public override IEnumerator Execute(IDialogContext context)
        {
            context.TriggerAction(amount > 1 ? "coins" : "coin");
            yield break;
        }
    }

    public class Spend : DialogActionBase
    {
        public string purse = "";
        public int price = 5;

        public override IEnumerator Execute(IDialogContext context)
        {
            var values = context.GetRuntimeValues();
            values.SetInt(purse, values.GetInt(purse) - price);
            yield break;
        }
    }

    public class Tip : DialogActionBase
    {
        public override IEnumerator Execute(IDialogContext context)
        {
            var values = context.GetRuntimeValues();
            values.SetInt("gold", values.GetInt("gold") - 1);
            yield break;
        }
    }

    public class Roll : Task
    {
        public override void start(RuntimeTaskData data) =>
            Cases.Say(Random.Range(0, 1000), Random.value < 0.5f, Random.Range(-1f, 1f) < 0);
    }
}

// The twins of these two are in tests/hfsm/probes.py.
public class ProbeState : IBaseState
{
    class Data : RuntimeStateData { public int updates; }

    public string label;
    public int finishAfter;

    public override RuntimeStateData createRuntimeData(RuntimeLayerData layer) => new Data();
    public override void end(RuntimeStateData data) => Debug.Log(label + ".end");

    public override void start(RuntimeStateData data)
    {
        base.start(data);
        ((Data)data).updates = 0;
        Debug.Log(label + ".start");
    }

    public override StateResponse update(RuntimeStateData data, float dt)
    {
        Debug.Log(label + ".update");
        bool isDone = ++((Data)data).updates >= finishAfter && finishAfter > 0;
        return isDone ? StateResponse.Finished : StateResponse.Running;
    }
}

public class ProbeService : Behaviours.HFSM.IService
{
    public string label;
    public bool finishes;

    public override void onServiceEnded(Behaviours.HFSM.Runtime.RuntimeServiceData data) => Debug.Log(label + ".ended");

    public override void onServiceStarted(Behaviours.HFSM.Runtime.RuntimeServiceData data)
    {
        base.onServiceStarted(data);
        Debug.Log(label + ".started");
    }

    public override StateResponse tick(Behaviours.HFSM.Runtime.RuntimeServiceData data)
    {
        Debug.Log(label + ".tick");
        return finishes ? StateResponse.Finished : StateResponse.Running;
    }
}
