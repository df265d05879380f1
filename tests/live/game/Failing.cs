// Classes that go wrong. Those that read a missing variable have twins in ../test_throwing.py.
using System.Collections;
using Behaviours.BT;
using Behaviours.BT.Runtime;
using Behaviours.Dialogs;
using Behaviours.HFSM;
using Behaviours.HFSM.Runtime;

namespace Studio
{
    public class Bite : IBaseState
    {
        public override void start(RuntimeStateData data) =>
            data.runtimeNodeData.runtimeLayerData.runtimeValues.GetInt("stamina");
    }

    public class Heal : Task
    {
        public override void start(RuntimeTaskData data) =>
            data.runtimeNode.runtimeTree.runtimeValues.GetInt("stamina");
    }

    public class Buy : DialogActionBase
    {
        public override IEnumerator Execute(IDialogContext context)
        {
            context.GetRuntimeValues().GetInt("stamina");
            yield break;
        }
    }
}
