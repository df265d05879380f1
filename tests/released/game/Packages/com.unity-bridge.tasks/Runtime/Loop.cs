using Behaviours;
using Behaviours.Graph;
using Behaviours.Graph.Runtime;
using Behaviours.Runtime;

namespace UnityBridge.Tasks
{
    /// <summary>Runs Tick for every element, and then Finished. Value is the latest element.</summary>
    [Task(Title = "Loop")]
    [Input(Title = "Sync", Order = 0)]
    [Input(Title = "Array", Type = ValueType.Array, Order = 1)]
    [Output(Title = "Tick", Order = 0)]
    [Output(Title = "Value", Type = ValueType.Other, Order = 1)]
    [Output(Title = "Finished", Order = 2)]
    public class Loop : Task
    {
        class LoopData : RuntimeTaskData
        {
            public RuntimeValueData item;
        }

        public override RuntimeTaskData createTaskData()
        {
            return new LoopData();
        }

        void Sync(RuntimeTaskData data)
        {
            RuntimeValueData array = data.getValue("Array");
            var items = array != null && array.type == ValueType.Array ? array.AsList : null;
            for (int i = 0; items != null && i < items.Count; i++)
            {
                ((LoopData)data).item = items[i];
                Ports.Fire(data, "Tick");
            }
            Ports.Fire(data, "Finished");
        }

        RuntimeValueData Value(RuntimeTaskData data)
        {
            return ((LoopData)data).item;
        }
    }
}
